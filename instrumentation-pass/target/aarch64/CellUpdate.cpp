//===- CellUpdate.cpp - The code that updates cells -----------------------===//
//
// An update is inline assembly that adds in general registers. For a word:
//
//         cbz   entry, done
//         add   cells, entry, base, lsl #1
//         ldp   x16, x17, [cells]
//         add   x16, x16, steps0
//         add   x17, x17, steps1
//         and   x14, x16, x17
//         bics  xzr, armed, x14
//         b.eq  store
//         <call the update routine>
//         b     done
//     store:
//         stp   x16, x17, [cells]
//     done:
//
// A count that overflows carries into the next. But it comes out unarmed, so
// such sums are never stored. The constants are operands, which the compiler
// can share between updates and take out of loops.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/target/aarch64/AArch64Target.h"
#include "instrumentation-pass/target/aarch64/Routines.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace heapprof {

using namespace aarch64;
using detail::Cell;
using detail::Plane;

static_assert(sizeof(Cell) == 2 && detail::Armed == 0x80,
              "the assembly tests the top bit of each byte");

constexpr size_t CellsPerRegister = 8 / sizeof(Cell);
constexpr size_t CellsPerPair = 2 * CellsPerRegister;
/// Bounds the registers that the constants of one statement take.
constexpr size_t MaxPiecesPerStatement = 4;

/// Whether one instruction can load \p Some, given the cell at \p Origin.
static bool isInReach(const Piece &Some, int64_t Origin) {
  const int64_t Bytes = 2 * (Some.Offset - Origin);
  return Some.Cells.size() == CellsPerPair ? isShiftedInt<7, 3>(Bytes)
                                           : isInt<9>(Bytes);
}

/// Returns \p Cells as a load would put them in a register.
static uint64_t asInteger(ArrayRef<Cell> Cells) {
  uint64_t Bits = 0;
  for (const Cell Each : reverse(Cells))
    Bits = Bits << 16 | Each.Starts << 8 | Each.Others;
  return Bits;
}

namespace {

/// Writes one inline assembly statement that updates some pieces. Its operands
/// are, in order: a scratch register for the address of the base's cell, the
/// table entry, the base, and the constants.
class Assembler {
public:
  Assembler(IRBuilderBase &Builder, Plane Which)
      : Builder(Builder), Which(Which) {}

  /// Adds \p Some, whose first cell is \p Offset cells from that of the base.
  void add(const Piece &Some, int64_t Offset);
  void emit(Value *Entry, Value *Base) const;

private:
  std::string operandFor(Value *V, StringRef Modifier = "");
  std::string inRegister(uint64_t Bits, StringRef Width = ":x") {
    return operandFor(Builder.getInt64(Bits), Width);
  }
  void line(const Twine &Line) { Text += (Line + "\n").str(); }

  IRBuilderBase &Builder;
  Plane Which;
  SmallSetVector<Value *, 8> Constants;
  std::string Text;
  unsigned NumPieces = 0;
};

} // namespace

std::string Assembler::operandFor(Value *V, StringRef Modifier) {
  Constants.insert(V);
  const size_t Index = 3 + (find(Constants, V) - Constants.begin());
  return ("${" + Twine(Index) + Modifier + "}").str();
}

void Assembler::add(const Piece &Some, int64_t Offset) {
  constexpr uint64_t AllArmed = 0x8080808080808080;
  const ArrayRef<Cell> Cells = Some.Cells;
  const std::string Label = ("${:uid}_" + Twine(++NumPieces)).str();
  const std::string IfArmed = ".Lheapprof_store" + Label;

  // What follows `ld` in the load of the counts, and `st` in their store.
  std::string Transfer;
  const auto Load = [&](StringRef Registers, int64_t Byte = 0) {
    Transfer = formatv("{0}, [$0, #{1}]", Registers, (2 * Offset) + Byte);
    line("ld" + Transfer);
  };
  const auto Test = [&](StringRef Operands) {
    line("bics " + Operands + "\nb.eq " + IfArmed);
  };
  const Cell First = Cells.front();
  if (Cells.size() == 1 && (First.Others == 0 || First.Starts == 0)) {
    Load("rb w16", First.Starts != 0 ? 1 : 0);
    line("add w16, w16, #" + Twine(First.Others + First.Starts));
    line("tbnz w16, #7, " + IfArmed);
  } else if (Cells.size() < CellsPerRegister) {
    const bool IsOneCell = Cells.size() == 1;
    Load(IsOneCell ? "rh w16" : "r w16");
    line("add w16, w16, " + inRegister(asInteger(Cells), ":w"));
    Test("wzr, " + inRegister(IsOneCell ? AllArmed & 0xffff : AllArmed, ":w") +
         ", w16");
  } else if (Cells.size() == CellsPerRegister) {
    Load("r x16");
    line("add x16, x16, " + inRegister(asInteger(Cells)));
    Test("xzr, " + inRegister(AllArmed) + ", x16");
  } else {
    Load("p x16, x17");
    line("add x16, x16, " +
         inRegister(asInteger(Cells.take_front(CellsPerRegister))));
    line("add x17, x17, " +
         inRegister(asInteger(Cells.drop_front(CellsPerRegister))));
    line("and x14, x16, x17");
    Test("xzr, " + inRegister(AllArmed) + ", x14");
  }

  const std::string Update = operandFor(
      updateRecord(*Builder.GetInsertBlock()->getModule(), Which, Some));
  line("add x15, $2, #" + Twine(Offset));
  line("adrp x14, " + Update);
  line("add x14, x14, :lo12:" + Update);
  line(callOf(HEAPPROF_UPDATE_FUNCTION));
  line("b .Lheapprof_done" + Label);
  line(IfArmed + ":\nst" + Transfer);
  line(".Lheapprof_done" + Label + ":");
}

void Assembler::emit(Value *Entry, Value *Base) const {
  std::string Constraints = "=&r,r,r,";
  SmallVector<Value *> Operands{Entry, Base};
  for (Value *Each : Constants) {
    Constraints += isa<ConstantInt>(Each) ? "r," : "S,";
    Operands.push_back(Each);
  }
  emitAssembly(Builder, Builder.getInt64Ty(),
               "cbz $1, .Lheapprof_skip${:uid}\nadd $0, $1, $2, lsl #1\n" +
                   Text + ".Lheapprof_skip${:uid}:",
               Constraints + "~{x14},~{x15},~{x16},~{x17},~{lr},~{cc}",
               Operands);
}

void AArch64Target::emitCellUpdate(IRBuilderBase &Builder, Plane Which,
                                   Value *Entry, Value *Base,
                                   const Steps &Added) const {
  const SmallVector<Piece> Pieces =
      cutIntoPieces(Added, CellsPerPair, /*MaxUnits=*/1);
  for (ArrayRef<Piece> Left = Pieces; !Left.empty();) {
    const int64_t Origin = isInReach(Left.front(), 0) ? 0 : Left.front().Offset;
    const ArrayRef<Piece> Near = Left.take_front(MaxPiecesPerStatement)
                                     .take_while([&](const Piece &Some) {
                                       return isInReach(Some, Origin);
                                     });
    Assembler Statement(Builder, Which);
    for (const Piece &Some : Near)
      Statement.add(Some, Some.Offset - Origin);
    Statement.emit(Entry, Origin == 0 ? Base
                                      : Builder.CreatePtrAdd(
                                            Base, Builder.getInt64(Origin)));
    Left = Left.drop_front(Near.size());
  }
}

} // namespace heapprof
