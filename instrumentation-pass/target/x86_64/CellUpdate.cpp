//===- CellUpdate.cpp - The code that updates cells -----------------------===//
//
// As in CounterUpdate.cpp, an update is inline assembly with its rare paths in
// a subsection. For a word, it is:
//
//         test      %entry, %entry
//         jz        done
//         movdqu    (%entry, %base, 2), %xmm0
//         paddb     steps(%rip), %xmm0
//         pmovmskb  %xmm0, %eax
//         inc       %ax
//         jnz       runtime
//         movdqu    %xmm0, (%entry, %base, 2)
//     done:
//
// Several words share one test. Fewer bytes take a general register, or none.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace heapprof {

using detail::Cell;
using detail::Plane;

static_assert(sizeof(Cell) == 2 && detail::Armed == 0x80,
              "the assembly tests the top bit of each byte");

constexpr size_t CellsPerVector = 16 / sizeof(Cell);
constexpr size_t MaxVectorsPerTest = 4;
/// In the large code model, each vector's constant takes a register.
constexpr size_t MaxVectorsPerStatement = MaxVectorsPerTest;

namespace {

/// Writes one inline assembly statement that updates some pieces. Its operands
/// are, in order: a general scratch register, any vector scratch registers, the
/// table entry, the base, and the constants.
class Assembler {
public:
  Assembler(Function &F, Plane Which, ArrayRef<Piece> Pieces, bool HasAVX);

  void emit(IRBuilderBase &Builder, Value *Entry, Value *Base) const;

private:
  void addInRegister(const Piece &Some);
  void addInVectors(const Piece &Some);
  void finish(StringRef IfUnarmed, const Piece &Some,
              function_ref<void()> Store);

  std::string entry() const { return "$" + utostr(Scratch.size()); }
  std::string base() const { return "$" + utostr(Scratch.size() + 1); }
  std::string cellAt(int64_t Offset) const {
    return formatv("{0}({1},{2},2)", 2 * Offset, entry(), base());
  }
  unsigned operandFor(Value *Global, StringRef Constraint) {
    const auto *Entry = Constants.insert({Global, Constraint}).first;
    return Scratch.size() + 2 + (Entry - Constants.begin());
  }
  std::string constant(StringRef Bytes) {
    return "$" + utostr(operandFor(constantInMemory(*F.getParent(), "steps",
                                                    Bytes, Align(Bytes.size())),
                                   "*m"));
  }
  void line(const Twine &Text) { FastPath += (Text + "\n").str(); }

  Function &F;
  Plane Which;
  bool HasAVX;
  SmallVector<Type *, 3> Scratch;
  SmallMapVector<Value *, StringRef, 4> Constants;
  std::string FastPath;
  std::string Stubs;
  unsigned NumStubs = 0;
};

} // namespace

Assembler::Assembler(Function &F, Plane Which, ArrayRef<Piece> Pieces,
                     bool HasAVX)
    : F(F), Which(Which), HasAVX(HasAVX) {
  Type *Word = Type::getInt64Ty(F.getContext());
  size_t NumVectors = 0;
  for (const Piece &Some : Pieces)
    NumVectors = std::max(NumVectors, Some.Cells.size() / CellsPerVector);
  Scratch.push_back(Word);
  // One more register combines several sums for their test.
  Scratch.append(NumVectors + (NumVectors > 1 ? 1 : 0),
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

/// Stores the sums, or else has the runtime make the addition.
void Assembler::finish(StringRef IfUnarmed, const Piece &Some,
                       function_ref<void()> Store) {
  const std::string Name = "${:uid}_" + utostr(++NumStubs);
  line("j" + IfUnarmed + " .Lheapprof_runtime" + Name);
  Store();
  line(".Lheapprof_done" + Name + ":");

  Constant *Update = updateRecord(*F.getParent(), Which, Some);
  raw_string_ostream Out(Stubs);
  Out << ".Lheapprof_runtime" << Name << ":\npushq " << base() << "\n";
  if (Some.Offset != 0)
    Out << "addq $$" << Some.Offset << ", (%rsp)\n";
  Out << "leaq ${" << operandFor(Update, "^Ws") << ":P}(%rip), $0\npushq $0\n"
      << "call " HEAPPROF_UPDATE_FUNCTION "\njmp .Lheapprof_done" << Name
      << "\n";
}

void Assembler::addInRegister(const Piece &Some) {
  const Cell First = Some.Cells.front();
  if (Some.Cells.size() == 1 && (First.Others == 0 || First.Starts == 0)) {
    const std::string Count =
        (First.Starts != 0 ? "1+" : "") + cellAt(Some.Offset);
    line("movzbl " + Count + ", ${0:k}");
    line("addb $$" + Twine(First.Others + First.Starts) + ", ${0:b}");
    finish("ns", Some, [&] { line("movb ${0:b}, " + Count); });
    return;
  }

  // A test can only look for bits that are set, so the register gets the
  // complement of the sums: ~Steps - Counts.
  const std::string Counts = cellAt(Some.Offset);
  std::string NotSteps = "$$0x";
  for (const Cell Each : reverse(Some.Cells))
    NotSteps += toHex({static_cast<uint8_t>(~Each.Starts),
                       static_cast<uint8_t>(~Each.Others)});
  StringRef Register = "$0";
  if (Some.Cells.size() == 4) {
    line("movabsq " + NotSteps + ", $0");
    line("subq " + Counts + ", $0");
    line("testq $0, " + constant(std::string(8, '\x80')));
  } else {
    // A 16-bit immediate would stall the decoder.
    const bool IsOneCell = Some.Cells.size() == 1;
    Register = IsOneCell ? "${0:w}" : "${0:k}";
    line("movl " + NotSteps + ", ${0:k}");
    line("sub " + Counts + ", " + Register);
    line(Twine("testl $$0x8080") + (IsOneCell ? "" : "8080") + ", ${0:k}");
  }
  finish("nz", Some, [&] {
    line("notq $0");
    line("mov " + Register + ", " + Counts);
  });
}

void Assembler::addInVectors(const Piece &Some) {
  // Mixing the old encoding with that of AVX is slow.
  const auto Move = [&](StringRef Opcode, StringRef From, StringRef To) {
    line((HasAVX ? "v" : "") + Opcode + " " + From + ", " + To);
  };
  const auto Combine = [&](StringRef Opcode, StringRef From, StringRef To) {
    Move(Opcode, HasAVX ? (From + ", " + To).str() : From.str(), To);
  };
  const auto Sum = [](size_t Index) { return "$" + utostr(1 + Index); };
  const auto Counts = [&](size_t Index) {
    return cellAt(Some.Offset + static_cast<int64_t>(Index * CellsPerVector));
  };

  const size_t NumVectors = Some.Cells.size() / CellsPerVector;
  for (const size_t Index : seq(NumVectors)) {
    const ArrayRef<Cell> Added =
        ArrayRef(Some.Cells).slice(Index * CellsPerVector, CellsPerVector);
    Move("movdqu", Counts(Index), Sum(Index));
    Combine("paddb", constant(bytesOf(Added)), Sum(Index));
  }
  const std::string All = Sum(NumVectors > 1 ? NumVectors : 0);
  if (NumVectors > 1)
    Move("movdqa", Sum(0), All);
  for (const size_t Index : seq<size_t>(1, NumVectors))
    Combine("pand", Sum(Index), All);
  Move("pmovmskb", All, "${0:k}");
  line("incw ${0:w}");
  finish("nz", Some, [&] {
    for (const size_t Index : seq(NumVectors))
      Move("movdqu", Sum(Index), Counts(Index));
  });
}

void Assembler::emit(IRBuilderBase &Builder, Value *Entry, Value *Base) const {
  std::string Constraints;
  for (const Type *Register : Scratch)
    Constraints += Register->isVectorTy() ? "=&x," : "=&r,";
  Constraints += "r,r,";
  SmallVector<Value *> Operands{Entry, Base};
  for (const auto &[Global, Constraint] : Constants) {
    Constraints += (Constraint + ",").str();
    Operands.push_back(Global);
  }

  Type *Result = Scratch.front();
  if (Scratch.size() > 1)
    Result = StructType::get(F.getContext(), Scratch);
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Operands, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(
          Signature,
          FastPath + ".subsection 1\n.hidden " HEAPPROF_UPDATE_FUNCTION "\n" +
              Stubs + ".previous",
          Constraints + "~{flags}", /*hasSideEffects=*/true),
      Operands);
  for (const auto &[Index, Each] : enumerate(Constants))
    if (Each.second == "*m")
      Update->addParamAttr(2 + Index, Attribute::get(F.getContext(),
                                                     Attribute::ElementType,
                                                     Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  F.addFnAttr(Attribute::NoRedZone);
}

void X86Target::emitCellUpdate(IRBuilderBase &Builder, Plane Which,
                               Value *Entry, Value *Base,
                               const Steps &Added) const {
  Function &F = *Builder.GetInsertBlock()->getParent();
  const StringRef Features =
      F.getFnAttribute("target-features").getValueAsString();
  const bool HasVectors = !is_contained(split(Features, ','), "-sse2") &&
                          !Features.contains("+soft-float") &&
                          !F.hasFnAttribute(Attribute::NoImplicitFloat);

  const SmallVector<Piece> Pieces =
      HasVectors ? cutIntoPieces(Added, CellsPerVector, MaxVectorsPerTest)
                 : cutIntoPieces(Added, CellsPerVector / 2, /*MaxUnits=*/1);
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
