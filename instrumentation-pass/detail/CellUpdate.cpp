//===- CellUpdate.cpp - The code that updates cells -----------------------===//
//
// As in ShadowUpdate.cpp, an addition is inline assembly with its rare path in
// a subsection. For a word, it is:
//
//         movdqu    (cells), %xmm0
//         paddb     steps(%rip), %xmm0
//         movdqu    %xmm0, (cells)
//         pmovmskb  %xmm0, %eax
//         test      %eax, %eax
//         jnz       spill
//
// Several words share one test. Fewer bytes take a general register.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/detail/CellUpdate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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

Value *emitLookup(IRBuilderBase &Builder, Plane Which, Value *Address) {
  Value *Bits = Builder.CreatePtrToInt(Address, Builder.getInt64Ty());
  Value *Slot = Builder.CreateAdd(
      Builder.CreateShl(Builder.CreateLShr(Bits, detail::RegionShift), 3),
      Builder.getInt64(detail::tableOf(Which)));
  // It is volatile, as LLVM knows that malloc changes no memory of ours.
  Value *Entry = Builder.CreateLoad(
      Builder.getPtrTy(),
      Builder.CreateIntToPtr(Slot, Builder.getPtrTy(GSAddressSpace)),
      /*isVolatile=*/true);
  return Builder.CreateGEP(Builder.getInt16Ty(), Entry, Bits, "heapprof.cells");
}

//===----------------------------------------------------------------------===//
// Inline additions
//===----------------------------------------------------------------------===//

static StringRef bytesOf(ArrayRef<Cell> Steps) {
  return {reinterpret_cast<const char *>(Steps.data()),
          Steps.size() * sizeof(Cell)};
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

class Adder {
public:
  Adder(IRBuilderBase &Builder, Value *Cells)
      : Builder(Builder), F(*Builder.GetInsertBlock()->getParent()),
        Cells(Cells),
        Features(F.getFnAttribute("target-features").getValueAsString()) {}

  void add(int64_t Offset, ArrayRef<Cell> Steps);

private:
  size_t sizeOfFirstPiece(ArrayRef<Cell> Steps) const;
  void addInRegister(int64_t Offset, ArrayRef<Cell> Steps);
  void addInVectors(int64_t Offset, ArrayRef<Cell> Steps);
  void emit(const Twine &Addition, size_t NumCells, unsigned NumVectorRegisters,
            ArrayRef<Value *> Memory);

  Value *cellAt(int64_t Offset) {
    return Builder.CreateConstGEP1_64(Builder.getInt16Ty(), Cells, Offset);
  }
  bool hasVectors() const {
    return !is_contained(split(Features, ','), "-sse2") &&
           !Features.contains("+soft-float") &&
           !F.hasFnAttribute(Attribute::NoImplicitFloat);
  }

  IRBuilderBase &Builder;
  Function &F;
  Value *Cells;
  StringRef Features;
};

} // namespace

/// The operands are a general register, the vector registers, and \p Memory,
/// which begins with the first cell. \p Addition clears ZF to ask for a spill.
void Adder::emit(const Twine &Addition, size_t NumCells,
                 unsigned NumVectorRegisters, ArrayRef<Value *> Memory) {
  std::string Text;
  raw_string_ostream(Text) << Addition << "jnz .Lheapprof_spill${:uid}\n"
                           << ".Lheapprof_done${:uid}:\n"
                           << ".subsection 1\n"
                           << ".Lheapprof_spill${:uid}:\n"
                           << "leaq $" << 1 + NumVectorRegisters << ", $0\n"
                           << "pushq $0\n"
                           << "pushq $$" << NumCells * sizeof(Cell) << "\n"
                           << ".hidden " HEAPPROF_SPILL_FUNCTION "\n"
                           << "call " HEAPPROF_SPILL_FUNCTION "\n"
                           << "jmp .Lheapprof_done${:uid}\n"
                           << ".previous";

  std::string Constraints = "=&r,";
  SmallVector<Type *, 3> Scratch{Builder.getInt64Ty()};
  for (unsigned N = 0; N < NumVectorRegisters; ++N) {
    Constraints += "=&x,";
    Scratch.push_back(FixedVectorType::get(Builder.getInt64Ty(), 2));
  }
  for (size_t N = 0; N < Memory.size(); ++N)
    Constraints += "*m,";
  auto *Signature = FunctionType::get(
      Scratch.size() == 1 ? Scratch.front()
                          : StructType::get(F.getContext(), Scratch),
      SmallVector<Type *>(Memory.size(), Builder.getPtrTy()), false);
  CallInst *Update = Builder.CreateCall(InlineAsm::get(Signature, Text,
                                                       Constraints + "~{flags}",
                                                       /*hasSideEffects=*/true),
                                        Memory);
  for (const unsigned N : seq(Update->arg_size()))
    Update->addParamAttr(N,
                         Attribute::get(F.getContext(), Attribute::ElementType,
                                        Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  F.addFnAttr(Attribute::NoRedZone);
}

void Adder::addInRegister(int64_t Offset, ArrayRef<Cell> Steps) {
  std::string Step = "$$0x";
  for (const Cell Each : reverse(Steps))
    Step += toHex({Each.Starts, Each.Uses});

  SmallVector<Value *, 2> Memory{cellAt(Offset)};
  std::string Text;
  if (Steps.size() == 1) {
    // A 16-bit immediate would stall the decoder.
    Text = "movzwl $1, ${0:k}\naddl " + Step +
           ", ${0:k}\nmovw ${0:w}, $1\ntestl $$0x8080, ${0:k}\n";
  } else if (Steps.size() == 2) {
    Text = "movl $1, ${0:k}\naddl " + Step +
           ", ${0:k}\nmovl ${0:k}, $1\ntestl $$0x80808080, ${0:k}\n";
  } else {
    Text = "movabsq " + Step + ", $0\naddq $1, $0\nmovq $0, $1\ntestq $0, $2\n";
    Memory.push_back(constantInMemory(*F.getParent(), std::string(8, '\x80')));
  }
  emit(Text, Steps.size(), 0, Memory);
}

void Adder::addInVectors(int64_t Offset, ArrayRef<Cell> Steps) {
  const unsigned NumRegisters = Steps.size() == CellsPerVector ? 1 : 2;
  // Mixing the old encoding with that of AVX is slow.
  const bool AVX = Features.contains("+avx");
  std::string Text;
  const auto Move = [&](StringRef Opcode, StringRef From, StringRef To) {
    Text += ((AVX ? "v" : "") + Opcode + " " + From + ", " + To + "\n").str();
  };
  const auto Combine = [&](StringRef Opcode, StringRef From, StringRef To) {
    Move(Opcode, AVX ? (From + ", " + To).str() : From.str(), To);
  };

  SmallVector<Value *> Memory;
  const auto Operand = [&](Value *Address) {
    Memory.push_back(Address);
    return "$" + utostr(NumRegisters + Memory.size());
  };
  for (size_t Done = 0; Done < Steps.size(); Done += CellsPerVector) {
    const StringRef Sum = Done == 0 ? "$1" : "$2";
    const std::string Counts =
        Operand(cellAt(Offset + static_cast<int64_t>(Done)));
    Move("movdqu", Counts, Sum);
    Combine("paddb",
            Operand(constantInMemory(
                *F.getParent(), bytesOf(Steps.slice(Done, CellsPerVector)))),
            Sum);
    Move("movdqu", Sum, Counts);
    if (Done != 0)
      Combine("por", Sum, "$1");
  }
  Move("pmovmskb", "$1", "${0:k}");
  emit(Text + "testl ${0:k}, ${0:k}\n", Steps.size(), NumRegisters, Memory);
}

/// A piece rather ends where a lane does. Other code then tends to cut the same
/// pieces, and the processor can forward each store to the next load.
size_t Adder::sizeOfFirstPiece(ArrayRef<Cell> Steps) const {
  const size_t Largest =
      std::min(std::bit_floor(Steps.size()),
               hasVectors() ? CellsPerVector : CellsPerVector / 2);
  for (size_t Size = Largest; Size != 0; Size /= 2)
    if (Size == Steps.size() || Steps[Size].Starts != 0)
      return Size;
  return Largest;
}

void Adder::add(int64_t Offset, ArrayRef<Cell> Steps) {
  while (!Steps.empty()) {
    size_t Size = sizeOfFirstPiece(Steps);
    if (Size < CellsPerVector) {
      addInRegister(Offset, Steps.take_front(Size));
    } else {
      while (Size < MaxVectorsPerTest * CellsPerVector && Size < Steps.size() &&
             sizeOfFirstPiece(Steps.drop_front(Size)) == CellsPerVector)
        Size += CellsPerVector;
      addInVectors(Offset, Steps.take_front(Size));
    }
    Offset += static_cast<int64_t>(Size);
    Steps = Steps.drop_front(Size);
  }
}

void emitAdditions(IRBuilderBase &Builder, Value *Cells, int64_t Offset,
                   ArrayRef<Cell> Steps) {
  Adder(Builder, Cells).add(Offset, Steps);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static void emitCall(IRBuilderBase &Builder, Plane Which, Value *Address,
                     Value *Bytes, uint64_t LaneBytes) {
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Which == Plane::Read ? HEAPPROF_READ_FUNCTION
                               : HEAPPROF_WRITE_FUNCTION,
          Builder.getVoidTy(), Builder.getPtrTy(), Builder.getInt64Ty(),
          Builder.getInt64Ty());
  cast<Function>(Callee.getCallee())
      ->setVisibility(GlobalValue::HiddenVisibility);
  Builder
      .CreateCall(Callee,
                  {Address,
                   Builder.CreateZExtOrTrunc(Bytes, Builder.getInt64Ty()),
                   Builder.getInt64(LaneBytes)})
      ->setDoesNotThrow();
}

/// Splits the block for a loop over the bits that are set in \p Bits. Leaves
/// \p Builder in its body, and returns the number of the current bit.
static Value *loopOverBits(IRBuilderBase &Builder, Value *Bits) {
  BasicBlock *Before = Builder.GetInsertBlock();
  Instruction *Exit = SplitBlockAndInsertIfThen(Builder.CreateIsNotNull(Bits),
                                                Builder.GetInsertPoint(),
                                                /*Unreachable=*/false);
  BasicBlock *Body = Exit->getParent();
  Builder.SetInsertPoint(Exit);
  PHINode *Left = Builder.CreatePHI(Bits->getType(), 2);
  Value *Rest = Builder.CreateAnd(
      Left, Builder.CreateSub(Left, ConstantInt::get(Bits->getType(), 1)));
  Left->addIncoming(Bits, Before);
  Left->addIncoming(Rest, Body);
  Instruction *Latch = Builder.CreateCondBr(Builder.CreateIsNotNull(Rest), Body,
                                            Exit->getSuccessor(0));
  Exit->eraseFromParent();
  Builder.SetInsertPoint(Latch);
  return Builder.CreateZExtOrTrunc(
      Builder.CreateBinaryIntrinsic(Intrinsic::cttz, Left, Builder.getTrue()),
      Builder.getInt64Ty());
}

void emitCalls(Instruction &I, const Operation &Op) {
  using enum Operation::Form;
  IRBuilder<> Builder(&I);
  const uint64_t LaneBytes = divideCeil(Op.LaneBits, 8);
  Value *Address = Op.Pointer;
  Value *Bytes = Op.Extent;
  if (Op.Shape != Contiguous) {
    Value *Active = Builder.CreateFreeze(Builder.CreateBitCast(
        Op.Extent, Builder.getIntNTy(lanesOf(Op.Extent->getType()))));
    Bytes = Builder.getInt64(LaneBytes);
    if (Op.Shape == Packed) {
      Value *Lanes = Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Active);
      Bytes = Builder.CreateMul(
          Builder.CreateZExtOrTrunc(Lanes, Builder.getInt64Ty()), Bytes);
    } else {
      Value *Lane = loopOverBits(Builder, Active);
      Address =
          Op.Shape == Scattered
              ? Builder.CreateExtractElement(Address, Lane)
              : Builder.CreatePtrAdd(Address, Builder.CreateMul(Lane, Bytes));
    }
  }

  emitCall(Builder,
           Op.Does == Operation::Effect::Write ? Plane::Write : Plane::Read,
           Address, Bytes, LaneBytes);
  if (Op.Does != Operation::Effect::Update)
    return;
  if (isa<AtomicCmpXchgInst>(I)) {
    Builder.SetInsertPoint(I.getNextNode());
    Bytes = Builder.CreateSelect(Builder.CreateExtractValue(&I, 1), Bytes,
                                 Builder.getInt64(0));
  }
  emitCall(Builder, Plane::Write, Address, Bytes, /*LaneBytes=*/0);
}

} // namespace heapprof
