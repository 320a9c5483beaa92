//===- Updates.h - Takes the counting out of machine code -------*- C++ -*-===//
//
// Instrumented code reaches the runtime's memory without a test, by three kinds
// of instruction. Each is replaced by one that only sets a scratch register and
// the flags, to what the code takes to mean that there is nothing more to do:
//
//     addw  Count, %gs:(%r,%r)                 orq   $-1, %r
//
//     movq  %gs:Table(,%index,8), %r           movq  $0, %r
//
//     movq  Countdowns@GOTTPOFF(%rip), %r      stays
//     sub or cmp  Count, %fs:Offset(%r)        andq  $0, %r
//
// The pass writes them as assembly, so their bytes are known. Each is told from
// other code and from data by some 50 bits, which spares every instrumented
// file a table of them.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_UPDATES_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_UPDATES_H

#include "format/Detail.h"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace heapprof::rt::arch {

class UpdateRemover {
public:
  /// \p CountdownSlot is where the module's GOT has the countdowns' offset.
  UpdateRemover(std::span<uint8_t> Code, const void *CountdownSlot)
      : Code(Code), CountdownSlot(CountdownSlot) {}

  /// The code must be writable, and no thread may be running it.
  void removeAll() {
    for (size_t At = 0; At < Code.size(); ++At) {
      if (Code[At] == GS) {
        removeAddition(At);
        removeLookup(At);
      } else if (CountdownSlot && (Code[At] & ~4) == RexW) {
        removeCountdown(At);
      }
    }
  }

private:
  enum Byte : uint8_t {
    // Prefixes. The low bits of Rex extend the numbers of registers.
    Rex = 0x40,
    RexW = 0x48,
    FS = 0x64,
    GS = 0x65,
    Word = 0x66,
    Lock = 0xf0,
    // Opcodes.
    AddRegister = 0x01,
    Push = 0x50,
    ShortJns = 0x79,
    WithInt32 = 0x81,
    WithInt8 = 0x83,
    Load = 0x8b,
    Nop = 0x90,
    MoveInt32 = 0xc7,
  };
  /// Which operation WithInt8 or MoveInt32 is.
  enum class Operation : uint8_t { Move = 0, Or = 1, And = 4 };

  /// To align a branch, an assembler may put padding between two instructions.
  static constexpr size_t MaxPadding = 32;

  /// An instruction that has a memory operand.
  struct Instruction {
    uint8_t RexBits;
    uint8_t Opcode;
    uint8_t ModRM;
    /// Only if ModRM says so.
    uint8_t Sib;
    size_t End;

    unsigned registerOperand() const {
      return ((RexBits & 4) << 1) | ((ModRM >> 3) & 7);
    }
    unsigned index() const { return ((RexBits & 2) << 2) | ((Sib >> 3) & 7); }
    unsigned base() const { return ((RexBits & 1) << 3) | (Sib & 7); }
  };

  /// Reads as 0 outside the code.
  uint8_t byteAt(size_t At) const { return At < Code.size() ? Code[At] : 0; }
  int32_t int32At(size_t At) const {
    uint32_t Bits = 0;
    for (unsigned Index = 0; Index < 4; ++Index)
      Bits |= uint32_t{byteAt(At + Index)} << (8 * Index);
    return static_cast<int32_t>(Bits);
  }

  /// \p At is past all prefixes but Rex.
  Instruction decode(size_t At) const {
    Instruction I = {};
    if ((byteAt(At) & 0xf0) == Rex)
      I.RexBits = byteAt(At++);
    I.Opcode = byteAt(At++);
    I.ModRM = byteAt(At++);
    I.Sib = (I.ModRM & 7) == 4 ? byteAt(At++) : I.ModRM;
    const unsigned Mode = I.ModRM >> 6;
    if (Mode == 1)
      At += 1;
    else if (Mode == 2 || (Mode == 0 && (I.Sib & 7) == 5))
      At += 4;
    if (I.Opcode == WithInt8)
      At += 1;
    else if (I.Opcode == WithInt32)
      At += 4;
    I.End = At;
    return I;
  }

  void replace(size_t At, size_t End, Operation What, unsigned Register) {
    const auto Put = [&](unsigned Value) { Code[At++] = Value; };
    Put(RexW | (Register >> 3));
    Put(What == Operation::Move ? MoveInt32 : WithInt8);
    Put(0xc0 | (static_cast<unsigned>(What) << 3) | (Register & 7));
    for (unsigned Left = What == Operation::Move ? 4 : 1; Left != 0; --Left)
      Put(What == Operation::Or ? 0xff : 0);
    // These bytes make up one instruction that does nothing.
    while (At != End)
      Put(At + 1 == End ? Nop : Word);
  }

  /// Whether a `jns` at \p At leads to a stub, which pushes \p Register.
  bool branchesToStub(size_t At, unsigned Register) const {
    size_t Stub = 0;
    if (byteAt(At) == ShortJns)
      Stub = At + 2 + static_cast<int8_t>(byteAt(At + 1));
    else if (byteAt(At) == 0x0f && byteAt(At + 1) == ShortJns + 0x10)
      Stub = At + 6 + int32At(At + 2);
    else
      return false;
    if (Register < 8)
      return byteAt(Stub) == (Push | Register);
    return byteAt(Stub) == (Rex | 1) &&
           byteAt(Stub + 1) == (Push | (Register & 7));
  }

  void removeAddition(size_t Segment) {
    if (byteAt(Segment + 1) != Word)
      return;
    // Assemblers differ in where they put the lock. The instruction before an
    // addition, a shift or a forward branch, cannot end in that byte.
    const size_t Begin = Segment - (byteAt(Segment - 1) == Lock ? 1 : 0);
    const Instruction I =
        decode(Segment + (byteAt(Segment + 2) == Lock ? 3 : 2));
    if ((I.Opcode != AddRegister && I.Opcode != WithInt8) ||
        (I.ModRM & 0x87) != 4 || I.Sib >> 6 != 0 || I.index() != I.base())
      return;
    for (size_t Padding = 0; Padding <= MaxPadding; ++Padding)
      if (branchesToStub(I.End + Padding, I.base())) {
        replace(Begin, I.End, Operation::Or, I.base());
        return;
      }
  }

  void removeLookup(size_t Segment) {
    const Instruction I = decode(Segment + 1);
    if ((I.RexBits & RexW) != RexW || I.Opcode != Load ||
        (I.ModRM & 0xc7) != 4 || (I.Sib & 0xc7) != 0xc5)
      return;
    for (const detail::Plane Which :
         {detail::Plane::Read, detail::Plane::Write})
      if (int32At(I.End - 4) ==
          detail::Tables<X86AddressBits>::offsetOf(Which)) {
        replace(Segment, I.End, Operation::Move, I.registerOperand());
        return;
      }
  }

  void removeCountdown(size_t At) {
    const Instruction First = decode(At);
    if (First.Opcode != Load || (First.ModRM & 0xc7) != 5 ||
        Code.data() + First.End + int32At(First.End - 4) != CountdownSlot)
      return;
    for (size_t Next = First.End; Next <= First.End + MaxPadding; ++Next)
      if (byteAt(Next) == FS && byteAt(Next + 1) != FS) {
        replace(Next, decode(Next + 1).End, Operation::And,
                First.registerOperand());
        return;
      }
  }

  std::span<uint8_t> Code;
  const void *CountdownSlot;
};

/// Does what a library needs to run without a runtime, besides having its entry
/// points replaced. \p EditCode calls its argument with each segment of code,
/// which is writable meanwhile.
template <typename Editor>
void disableUpdates(const void *CountdownSlot, Editor EditCode) {
  EditCode([=](std::span<uint8_t> Code) {
    UpdateRemover(Code, CountdownSlot).removeAll();
  });
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_UPDATES_H
