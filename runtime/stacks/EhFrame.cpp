//===- EhFrame.cpp - How to step out of one frame -------------------------===//
//
// The formats are those of DWARF 5, section 6.4, and of the Linux Standard
// Base's chapter on exception frames.
//
//===----------------------------------------------------------------------===//

#include "runtime/stacks/EhFrame.h"

#include <algorithm>
#include <cstddef>
#include <optional>

namespace heapprof::rt {
namespace {

// NOLINTBEGIN(*-identifier-naming): the standard's names.
enum : uint8_t {
  DW_EH_PE_absptr = 0x00,
  DW_EH_PE_udata4 = 0x03,
  DW_EH_PE_udata8 = 0x04,
  DW_EH_PE_sdata4 = 0x0b,
  DW_EH_PE_sdata8 = 0x0c,
  DW_EH_PE_pcrel = 0x10,
  DW_EH_PE_datarel = 0x30,

  DW_CFA_nop = 0x00,
  DW_CFA_advance_loc1 = 0x02,
  DW_CFA_advance_loc2 = 0x03,
  DW_CFA_advance_loc4 = 0x04,
  DW_CFA_offset_extended = 0x05,
  DW_CFA_restore_extended = 0x06,
  DW_CFA_undefined = 0x07,
  DW_CFA_same_value = 0x08,
  DW_CFA_register = 0x09,
  DW_CFA_remember_state = 0x0a,
  DW_CFA_restore_state = 0x0b,
  DW_CFA_def_cfa = 0x0c,
  DW_CFA_def_cfa_register = 0x0d,
  DW_CFA_def_cfa_offset = 0x0e,
  DW_CFA_def_cfa_expression = 0x0f,
  DW_CFA_expression = 0x10,
  DW_CFA_offset_extended_sf = 0x11,
  DW_CFA_def_cfa_sf = 0x12,
  DW_CFA_def_cfa_offset_sf = 0x13,
  DW_CFA_AARCH64_negate_ra_state_with_pc = 0x2c,
  DW_CFA_AARCH64_negate_ra_state = 0x2d,
  DW_CFA_GNU_args_size = 0x2e,
  DW_CFA_advance_loc = 0x40,
  DW_CFA_offset = 0x80,
  DW_CFA_restore = 0xc0,

  DW_OP_deref = 0x06,
  DW_OP_breg0 = 0x70,
};
// NOLINTEND(*-identifier-naming)

using arch::FpRegister;
using arch::ReturnAddressRegister;
using arch::SpRegister;

struct Cursor {
  const uint8_t *Next;

  template <typename T> T fixed() {
    T Value;
    __builtin_memcpy(&Value, Next, sizeof Value);
    Next += sizeof Value;
    return Value;
  }

  uint64_t unsignedLeb() { return leb(false); }
  int64_t signedLeb() { return static_cast<int64_t>(leb(true)); }

  uint64_t leb(bool Signed) {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 63; Shift += 7) {
      const uint64_t Byte = *Next++;
      Value |= (Byte & 0x7f) << Shift;
      if ((Byte & 0x80) == 0)
        return Signed && (Byte & 0x40) != 0 ? Value - (uint64_t{0x80} << Shift)
                                            : Value;
    }
    return Value;
  }

  /// Knows the encodings that compilers use for 64-bit code.
  uintptr_t pointer(uint8_t Encoding) {
    const uintptr_t Base = (Encoding & 0x70) == DW_EH_PE_pcrel
                               ? reinterpret_cast<uintptr_t>(Next)
                               : 0;
    switch (Encoding & 0x0f) {
    case DW_EH_PE_udata4:
      return Base + fixed<uint32_t>();
    case DW_EH_PE_sdata4:
      return Base + fixed<int32_t>();
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
      return Base + fixed<uint64_t>();
    default:
      return 0;
    }
  }

  /// Steps over a block that begins with its length, and returns its contents.
  Cursor block() {
    const uint64_t Size = unsignedLeb();
    Next += Size;
    return {Next - Size};
  }
};

struct Instructions {
  const uint8_t *Begin;
  const uint8_t *End;
};

/// A common information entry.
struct Cie {
  uint64_t CodeFactor = 0;
  int64_t DataFactor = 0;
  uint8_t PointerEncoding = DW_EH_PE_absptr;
  bool HasAugmentationData = false;
  bool IsSignalFrame = false;
  Instructions Initial = {};

  explicit Cie(Cursor In) {
    const auto Length = In.fixed<uint32_t>();
    Initial.End = In.Next + Length;
    In.Next += sizeof(uint32_t) + sizeof(uint8_t); // The ID and the version.
    const uint8_t *Letter = In.Next;
    while (In.fixed<char>() != '\0') {
    }
    CodeFactor = In.unsignedLeb();
    DataFactor = In.signedLeb();
    In.unsignedLeb(); // The return address register.
    HasAugmentationData = *Letter == 'z';
    for (Cursor Data = HasAugmentationData ? In.block() : In; *Letter != '\0';
         ++Letter) {
      if (*Letter == 'R')
        PointerEncoding = Data.fixed<uint8_t>();
      else if (*Letter == 'P')
        Data.pointer(Data.fixed<uint8_t>());
      else if (*Letter == 'L')
        Data.fixed<uint8_t>();
      else if (*Letter == 'S')
        IsSignalFrame = true;
    }
    Initial.Begin = In.Next;
  }
};

/// A frame description entry.
struct Fde {
  Cie Common;
  uintptr_t Start;
  uintptr_t Size;
  Instructions Program;

  explicit Fde(Cursor In) : Common(commonEntry(In)) {
    const auto Length = In.fixed<uint32_t>();
    Program.End = In.Next + Length;
    In.Next += sizeof(uint32_t);
    Start = In.pointer(Common.PointerEncoding);
    Size = In.pointer(Common.PointerEncoding & 0x0f);
    if (Common.HasAugmentationData)
      In.block();
    Program.Begin = In.Next;
  }

  static Cursor commonEntry(Cursor In) {
    In.Next += sizeof(uint32_t);
    const uint8_t *Body = In.Next;
    return {Body - In.fixed<uint32_t>()};
  }
};

/// Where a register of the caller is.
struct Location {
  enum : uint8_t { Unchanged, AtCfa, AtFp, Undefined, Elsewhere } Where;
  int64_t Offset = 0;

  /// Is 0 unless the register was saved in the frame.
  uint32_t belowCfa() const {
    return Where == AtCfa && Offset < 0 ? static_cast<uint32_t>(-Offset) : 0;
  }
};

/// One row of the unwind table, with the columns that matter here.
struct Row {
  /// Stand in for the register of a CFA that an expression defines.
  static constexpr uint64_t LoadedFromFp = ~uint64_t{0};
  static constexpr uint64_t Computed = ~uint64_t{1};

  uint64_t CfaRegister = Computed;
  int64_t CfaOffset = 0;
  Location Fp = {Location::Unchanged};
  Location ReturnAddress = {Location::Unchanged};
  /// The least and the greatest offset at which any register is saved.
  int64_t LowestSaved = 0;
  int64_t HighestSaved = INT32_MIN;
  bool IsSignalFrame = false;

  void set(uint64_t Register, Location To) {
    if (To.belowCfa() != 0) {
      LowestSaved = std::min(LowestSaved, To.Offset);
      HighestSaved = std::max(HighestSaved, To.Offset);
    }
    if (Register == FpRegister)
      Fp = To;
    else if (Register == ReturnAddressRegister)
      ReturnAddress = To;
  }

  UnwindRule toRule() const;
};

/// Runs call frame instructions up to the row for one address.
class Interpreter {
public:
  Interpreter(const Cie &Common, uint64_t OffsetInFunction)
      : Common(Common), Target(OffsetInFunction) {}

  std::optional<Row> run(Instructions Program) {
    if (!execute(Common.Initial))
      return std::nullopt;
    Initial = Current;
    return execute(Program) ? std::optional(Current) : std::nullopt;
  }

private:
  static constexpr size_t MaxRemembered = 4;

  bool execute(Instructions Program) {
    for (Cursor In = {Program.Begin};
         In.Next < Program.End && Offset <= Target;)
      if (!step(In))
        return false;
    return true;
  }

  bool step(Cursor &In);
  bool stepRegisterRule(uint8_t Opcode, uint64_t Register, Cursor &In);
  bool stepCfaRule(uint8_t Opcode, Cursor &In);

  const Cie &Common;
  uint64_t Target;
  uint64_t Offset = 0;
  Row Current;
  Row Initial;
  Row Remembered[MaxRemembered];
  size_t NumRemembered = 0;
};

} // namespace

bool Interpreter::step(Cursor &In) {
  const auto Opcode = In.fixed<uint8_t>();
  const uint8_t Operand = Opcode & 0x3f;
  switch (Opcode == Operand ? Opcode : Opcode - Operand) {
  // The walk removes a signature whether or not there is one.
  case DW_CFA_AARCH64_negate_ra_state:
  case DW_CFA_AARCH64_negate_ra_state_with_pc:
  case DW_CFA_nop:
    return true;
  case DW_CFA_GNU_args_size:
    In.unsignedLeb();
    return true;
  case DW_CFA_advance_loc:
    Offset += Operand * Common.CodeFactor;
    return true;
  case DW_CFA_advance_loc1:
    Offset += In.fixed<uint8_t>() * Common.CodeFactor;
    return true;
  case DW_CFA_advance_loc2:
    Offset += In.fixed<uint16_t>() * Common.CodeFactor;
    return true;
  case DW_CFA_advance_loc4:
    Offset += In.fixed<uint32_t>() * Common.CodeFactor;
    return true;
  case DW_CFA_remember_state:
    if (NumRemembered == MaxRemembered)
      return false;
    Remembered[NumRemembered++] = Current;
    return true;
  case DW_CFA_restore_state:
    if (NumRemembered == 0)
      return false;
    Current = Remembered[--NumRemembered];
    return true;
  case DW_CFA_offset:
    return stepRegisterRule(DW_CFA_offset_extended, Operand, In);
  case DW_CFA_restore:
    return stepRegisterRule(DW_CFA_restore_extended, Operand, In);
  default:
    return stepCfaRule(Opcode, In) ||
           stepRegisterRule(Opcode, In.unsignedLeb(), In);
  }
}

bool Interpreter::stepCfaRule(uint8_t Opcode, Cursor &In) {
  switch (Opcode) {
  case DW_CFA_def_cfa:
    Current.CfaRegister = In.unsignedLeb();
    [[fallthrough]];
  case DW_CFA_def_cfa_offset:
    Current.CfaOffset = static_cast<int64_t>(In.unsignedLeb());
    return true;
  case DW_CFA_def_cfa_sf:
    Current.CfaRegister = In.unsignedLeb();
    [[fallthrough]];
  case DW_CFA_def_cfa_offset_sf:
    Current.CfaOffset = In.signedLeb() * Common.DataFactor;
    return true;
  case DW_CFA_def_cfa_register:
    Current.CfaRegister = In.unsignedLeb();
    return true;
  case DW_CFA_def_cfa_expression: {
    // GCC keeps the CFA of a function that realigns its stack in the frame.
    Cursor Expression = In.block();
    Current.CfaRegister = Row::Computed;
    if (Expression.fixed<uint8_t>() != DW_OP_breg0 + FpRegister)
      return true;
    Current.CfaOffset = -Expression.signedLeb();
    if (Expression.fixed<uint8_t>() == DW_OP_deref &&
        Expression.Next == In.Next)
      Current.CfaRegister = Row::LoadedFromFp;
    return true;
  }
  default:
    return false;
  }
}

bool Interpreter::stepRegisterRule(uint8_t Opcode, uint64_t Register,
                                   Cursor &In) {
  Location To = {Location::Elsewhere};
  switch (Opcode) {
  case DW_CFA_offset_extended:
    To = {Location::AtCfa,
          static_cast<int64_t>(In.unsignedLeb()) * Common.DataFactor};
    break;
  case DW_CFA_offset_extended_sf:
    To = {Location::AtCfa, In.signedLeb() * Common.DataFactor};
    break;
  case DW_CFA_restore_extended:
    To = Register == FpRegister ? Initial.Fp : Initial.ReturnAddress;
    break;
  case DW_CFA_undefined:
    To = {Location::Undefined};
    break;
  case DW_CFA_same_value:
    To = {Location::Unchanged};
    break;
  case DW_CFA_register:
    In.unsignedLeb();
    break;
  case DW_CFA_expression: {
    Cursor Expression = In.block();
    if (Expression.fixed<uint8_t>() == DW_OP_breg0 + FpRegister &&
        Expression.signedLeb() == 0 && Expression.Next == In.Next)
      To = {Location::AtFp};
    break;
  }
  default:
    return false;
  }
  Current.set(Register, To);
  return true;
}

UnwindRule Row::toRule() const {
  using enum UnwindRule::Kind;
  if (IsSignalFrame)
    return {Signal};
  if (ReturnAddress.Where == Location::Undefined)
    return {Outermost};
  if (CfaOffset < 0 || CfaOffset > INT32_MAX)
    return {Unknown};

  const auto Distance = static_cast<uint32_t>(CfaOffset);
  const arch::SaveOffsets Saved = {ReturnAddress.belowCfa(), Fp.belowCfa()};
  if (CfaRegister == LoadedFromFp && Fp.Where == Location::AtFp &&
      Saved.ReturnAddress != 0)
    return {Realigned, Distance, Saved};
  if ((CfaRegister != FpRegister && CfaRegister != SpRegister) ||
      (Saved.Fp == 0 && Fp.Where != Location::Unchanged))
    return {Unknown};
  if (Saved.ReturnAddress != 0)
    return {CfaRegister == FpRegister ? FromFp : FromSp, Distance, Saved};
  if (CfaRegister == SpRegister && ReturnAddress.Where == Location::Unchanged)
    return {Leaf, Distance, Saved};
  return {Unknown};
}

/// Finds the first entry after \p Empty in .eh_frame that begins at the same
/// address and is not empty. It is usually the very next one.
static const uint8_t *findHiddenEntry(const Fde &Empty) {
  for (Cursor In = {Empty.Program.End};;) {
    const uint8_t *Entry = In.Next;
    const auto Length = In.fixed<uint32_t>();
    // These are the end of the section and the mark of a 64-bit length.
    if (Length == 0 || Length == UINT32_MAX)
      return nullptr;
    if (const bool IsCie = Cursor(In).fixed<uint32_t>() == 0; !IsCie)
      if (const Fde Other({Entry});
          Other.Start == Empty.Start && Other.Size != 0)
        return Entry;
    In.Next += Length;
  }
}

/// Finds the last frame description entry that begins at or before \p Address.
///
/// With basic-block sections, a block without instructions has an empty entry
/// at the address of the code that follows it. GNU ld and gold index both, and
/// lld only the one that comes first in .eh_frame.
static const uint8_t *findEntry(const uint8_t *Index, uintptr_t Address) {
  struct IndexEntry {
    int32_t Function;
    int32_t Description;
  };

  Cursor In = {Index};
  const auto Version = In.fixed<uint8_t>();
  const auto SectionEncoding = In.fixed<uint8_t>();
  const auto CountEncoding = In.fixed<uint8_t>();
  if (Version != 1 ||
      In.fixed<uint8_t>() != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
    return nullptr;
  In.pointer(SectionEncoding);
  const size_t Count = In.pointer(CountEncoding);

  const auto *Table = reinterpret_cast<const IndexEntry *>(In.Next);
  const auto Wanted =
      static_cast<intptr_t>(Address - reinterpret_cast<uintptr_t>(Index));
  const IndexEntry *After =
      std::partition_point(Table, Table + Count, [&](IndexEntry Entry) {
        return Entry.Function <= Wanted;
      });
  if (After == Table)
    return nullptr;
  const IndexEntry Last = After[-1];
  for (; After != Table && After[-1].Function == Last.Function; --After)
    if (Fde({Index + After[-1].Description}).Size != 0)
      return Index + After[-1].Description;
  return findHiddenEntry(Fde({Index + Last.Description}));
}

static std::optional<Row> decodeRow(const uint8_t *Index, uintptr_t Address) {
  const uint8_t *Place = Index ? findEntry(Index, Address) : nullptr;
  if (!Place)
    return {};
  const Fde Entry({Place});
  const uintptr_t Offset = Address - Entry.Start;
  if (Offset >= Entry.Size)
    return {};
  if (Entry.Common.IsSignalFrame)
    return Row{.IsSignalFrame = true};
  return Interpreter(Entry.Common, Offset).run(Entry.Program);
}

UnwindRule decodeUnwindRule(const uint8_t *Index, uintptr_t Address) {
  const std::optional<Row> Found = decodeRow(Index, Address);
  return Found ? Found->toRule() : UnwindRule();
}

AddressRange decodeSaveArea(const uint8_t *Index, uintptr_t Address,
                            uintptr_t Cfa) {
  const std::optional<Row> Found = decodeRow(Index, Address);
  if (!Found || Found->LowestSaved == 0)
    return {};
  return {Cfa + Found->LowestSaved, Cfa + Found->HighestSaved + sizeof Cfa};
}

} // namespace heapprof::rt
