//===- CellUpdate.cpp - The code that updates cells -----------------------===//
//
// As in ShadowUpdate.cpp, an update is inline assembly with its rare paths in a
// subsection. For a word, it is:
//
//         test      %entry, %entry
//         jz        done
//         movdqu    (%entry, %base, 2), %xmm0
//         paddb     steps(%rip), %xmm0
//         movdqu    %xmm0, (%entry, %base, 2)
//         pmovmskb  %xmm0, %eax
//         test      %eax, %eax
//         jnz       spill
//     done:
//
// Several words share one test. Fewer bytes take a general register, or none.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/detail/CellUpdate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace llvm;

namespace heapprof {

using detail::Cell;
using detail::Plane;

static_assert(sizeof(Cell) == 2 && detail::SpillFrom == 0x80,
              "the assembly tests the top bit of each byte");

constexpr unsigned GSAddressSpace = 256;
constexpr size_t CellsPerVector = 16 / sizeof(Cell);
constexpr size_t MaxVectorsPerTest = 4;
/// In the large code model, the steps of each take a register.
constexpr size_t MaxVectorsPerStatement = MaxVectorsPerTest;

Value *emitLookup(IRBuilderBase &Builder, Plane Which, Value *Base) {
  Value *Bits = Builder.CreatePtrToInt(Base, Builder.getInt64Ty());
  Value *Slot = Builder.CreateAdd(
      Builder.CreateShl(Builder.CreateAShr(Bits, detail::RegionShift), 3),
      Builder.getInt64(detail::tableOf(Which)));
  // It is volatile, as LLVM knows that malloc changes no memory of ours.
  return Builder.CreateLoad(
      Builder.getInt64Ty(),
      Builder.CreateIntToPtr(Slot, Builder.getPtrTy(GSAddressSpace)),
      /*isVolatile=*/true, "heapprof.entry");
}

static StringRef bytesOf(ArrayRef<Cell> Cells) {
  return {reinterpret_cast<const char *>(Cells.data()),
          Cells.size() * sizeof(Cell)};
}

/// A module has one copy of each constant.
static Constant *constantInMemory(Module &M, StringRef Bytes) {
  const std::string Name = "heapprof.steps." + toHex(Bytes);
  Constant *Contents =
      ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  return M.getOrInsertGlobal(Name, Contents->getType(), [&] {
    auto *Global =
        new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, Contents, Name);
    Global->setAlignment(Align(Bytes.size()));
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return Global;
  });
}

namespace {

/// Consecutive cells that share a test.
struct Piece {
  int64_t Offset;
  SmallVector<Cell, CellsPerVector> Cells;
};

/// Writes the statement for some pieces. Its operands are the scratch
/// registers, of which a general one comes first, the entry, the base and the
/// constants.
class Assembler {
public:
  Assembler(Function &F, Plane Which, ArrayRef<Piece> Pieces, bool HasAVX);

  void emit(IRBuilderBase &Builder, Value *Entry, Value *Base) const;

private:
  void addInRegister(const Piece &Some);
  void addInVectors(const Piece &Some);
  void spillIf(StringRef Condition, const Piece &Some);

  std::string entry() const { return "$" + utostr(Scratch.size()); }
  std::string base() const { return "$" + utostr(Scratch.size() + 1); }
  std::string cellAt(int64_t Offset) const {
    return formatv("{0}({1},{2},2)", 2 * Offset, entry(), base());
  }
  std::string constant(StringRef Bytes) {
    Value *Wanted = constantInMemory(*F.getParent(), Bytes);
    Constants.insert(Wanted);
    return "$" + utostr(Scratch.size() + 2 +
                        (find(Constants, Wanted) - Constants.begin()));
  }
  void line(const Twine &Text) { Usual += (Text + "\n").str(); }

  Function &F;
  Plane Which;
  bool HasAVX;
  SmallVector<Type *, 3> Scratch;
  SmallSetVector<Value *, 4> Constants;
  std::string Usual;
  std::string Rare;
  unsigned NumSpills = 0;
};

} // namespace

static bool isSingleCount(const Piece &Some) {
  return Some.Cells.size() == 1 &&
         (Some.Cells.front().Others == 0 || Some.Cells.front().Starts == 0);
}

Assembler::Assembler(Function &F, Plane Which, ArrayRef<Piece> Pieces,
                     bool HasAVX)
    : F(F), Which(Which), HasAVX(HasAVX) {
  Type *Word = Type::getInt64Ty(F.getContext());
  size_t NumVectors = 0;
  for (const Piece &Some : Pieces)
    NumVectors = std::max(NumVectors, Some.Cells.size() / CellsPerVector);
  if (!all_of(Pieces, isSingleCount))
    Scratch.push_back(Word);
  Scratch.append(std::min<size_t>(NumVectors, 2),
                 FixedVectorType::get(Word, 2));

  line("testq " + entry() + ", " + entry());
  line("jz .Lheapprof_skip${:uid}");
  for (const Piece &Some : Pieces) {
    if (Some.Cells.size() >= CellsPerVector)
      addInVectors(Some);
    else
      addInRegister(Some);
  }
  line(".Lheapprof_skip${:uid}:");
}

void Assembler::spillIf(StringRef Condition, const Piece &Some) {
  const std::string Name = "${:uid}_" + utostr(++NumSpills);
  line("j" + Condition + " .Lheapprof_spill" + Name);
  line(".Lheapprof_done" + Name + ":");

  raw_string_ostream Out(Rare);
  Out << ".Lheapprof_spill" << Name << ":\npushq " << base() << "\n";
  if (Some.Offset != 0)
    Out << "addq $$" << Some.Offset << ", (%rsp)\n";
  Out << "pushq $$" << (2 * Some.Cells.size()) + static_cast<size_t>(Which)
      << "\ncall " HEAPPROF_SPILL_FUNCTION "\njmp .Lheapprof_done" << Name
      << "\n";
}

void Assembler::addInRegister(const Piece &Some) {
  if (isSingleCount(Some)) {
    const auto [Others, Starts] = Some.Cells.front();
    line("addb $$" + Twine(Others + Starts) + ", " + (Starts != 0 ? "1+" : "") +
         cellAt(Some.Offset));
    spillIf("s", Some);
    return;
  }

  const std::string Counts = cellAt(Some.Offset);
  std::string Step = "$$0x";
  for (const Cell Each : reverse(Some.Cells))
    Step += toHex({Each.Starts, Each.Others});
  if (Some.Cells.size() == 1) {
    // A 16-bit immediate would stall the decoder.
    line("movzwl " + Counts + ", ${0:k}");
    line("addl " + Step + ", ${0:k}");
    line("movw ${0:w}, " + Counts);
    line("testl $$0x8080, ${0:k}");
  } else if (Some.Cells.size() == 2) {
    line("movl " + Counts + ", ${0:k}");
    line("addl " + Step + ", ${0:k}");
    line("movl ${0:k}, " + Counts);
    line("testl $$0x80808080, ${0:k}");
  } else {
    line("movabsq " + Step + ", $0");
    line("addq " + Counts + ", $0");
    line("movq $0, " + Counts);
    line("testq $0, " + constant(std::string(8, '\x80')));
  }
  spillIf("nz", Some);
}

void Assembler::addInVectors(const Piece &Some) {
  // Mixing the old encoding with that of AVX is slow.
  const auto Move = [&](StringRef Opcode, StringRef From, StringRef To) {
    line((HasAVX ? "v" : "") + Opcode + " " + From + ", " + To);
  };
  const auto Combine = [&](StringRef Opcode, StringRef From, StringRef To) {
    Move(Opcode, HasAVX ? (From + ", " + To).str() : From.str(), To);
  };

  const ArrayRef<Cell> Cells = Some.Cells;
  for (size_t Done = 0; Done < Cells.size(); Done += CellsPerVector) {
    const StringRef Sum = Done == 0 ? "$1" : "$2";
    const std::string Counts = cellAt(Some.Offset + static_cast<int64_t>(Done));
    Move("movdqu", Counts, Sum);
    Combine("paddb", constant(bytesOf(Cells.slice(Done, CellsPerVector))), Sum);
    Move("movdqu", Sum, Counts);
    if (Done != 0)
      Combine("por", Sum, "$1");
  }
  Move("pmovmskb", "$1", "${0:k}");
  line("testl ${0:k}, ${0:k}");
  spillIf("nz", Some);
}

void Assembler::emit(IRBuilderBase &Builder, Value *Entry, Value *Base) const {
  std::string Constraints;
  for (const Type *Register : Scratch)
    Constraints += Register->isVectorTy() ? "=&x," : "=&r,";
  Constraints += "r,r,";
  SmallVector<Value *> Operands{Entry, Base};
  for (Value *Each : Constants) {
    Constraints += "*m,";
    Operands.push_back(Each);
  }

  Type *Result = Scratch.empty() ? Builder.getVoidTy() : Scratch.front();
  if (Scratch.size() > 1)
    Result = StructType::get(F.getContext(), Scratch);
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Operands, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(
          Signature,
          Usual + ".subsection 1\n.hidden " HEAPPROF_SPILL_FUNCTION "\n" +
              Rare + ".previous",
          Constraints + "~{flags}", /*hasSideEffects=*/true),
      Operands);
  for (const unsigned N : seq(2U, Update->arg_size()))
    Update->addParamAttr(N,
                         Attribute::get(F.getContext(), Attribute::ElementType,
                                        Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  F.addFnAttr(Attribute::NoRedZone);
}

/// A part rather ends where a lane does. Other code then tends to cut the same
/// parts, and the processor can forward each store to the next load.
static size_t sizeOfFirstPart(ArrayRef<Cell> Cells, size_t Widest) {
  const size_t Largest = std::min(std::bit_floor(Cells.size()), Widest);
  for (size_t Size = Largest; Size != 0; Size /= 2)
    if (Size == Cells.size() || Cells[Size].Starts != 0)
      return Size;
  return Largest;
}

static void cutStretch(int64_t Offset, ArrayRef<Cell> Cells, size_t Widest,
                       SmallVectorImpl<Piece> &Pieces) {
  while (!Cells.empty()) {
    size_t Size = sizeOfFirstPart(Cells, Widest);
    while (Size % CellsPerVector == 0 &&
           Size < std::min(MaxVectorsPerTest * CellsPerVector, Cells.size()) &&
           sizeOfFirstPart(Cells.drop_front(Size), Widest) == CellsPerVector)
      Size += CellsPerVector;
    Pieces.push_back({Offset, {Cells.begin(), Cells.begin() + Size}});
    Offset += static_cast<int64_t>(Size);
    Cells = Cells.drop_front(Size);
  }
}

void emitUpdate(IRBuilderBase &Builder, Plane Which, Value *Entry, Value *Base,
                const Steps &Added) {
  Function &F = *Builder.GetInsertBlock()->getParent();
  const StringRef Features =
      F.getFnAttribute("target-features").getValueAsString();
  const bool HasVectors = !is_contained(split(Features, ','), "-sse2") &&
                          !Features.contains("+soft-float") &&
                          !F.hasFnAttribute(Attribute::NoImplicitFloat);

  // The cells of a gap may be those of another thread's object.
  SmallVector<Piece> Pieces;
  SmallVector<Cell, 16> Stretch;
  for (const auto &[Offset, Step] : Added) {
    Stretch.push_back(Step);
    if (Added.contains(Offset + 1))
      continue;
    cutStretch(Offset + 1 - std::ssize(Stretch), Stretch,
               HasVectors ? CellsPerVector : CellsPerVector / 2, Pieces);
    Stretch.clear();
  }
  for (ArrayRef<Piece> Left = Pieces; !Left.empty();) {
    size_t NumVectors = 0;
    const ArrayRef<Piece> Some = Left.take_while([&](const Piece &Next) {
      NumVectors += Next.Cells.size() / CellsPerVector;
      return NumVectors <= MaxVectorsPerStatement;
    });
    Assembler(F, Which, Some, Features.contains("+avx"))
        .emit(Builder, Entry, Base);
    Left = Left.drop_front(Some.size());
  }
}

} // namespace heapprof
