//===- RuntimeCalls.cpp - What the runtime counts -------------------------===//

#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace heapprof {

using detail::Plane;

void callRuntime(IRBuilderBase &Builder, StringRef Name,
                 ArrayRef<Value *> Arguments) {
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name,
          FunctionType::get(
              Builder.getVoidTy(),
              map_to_vector(Arguments, [](Value *V) { return V->getType(); }),
              /*isVarArg=*/false));
  cast<Function>(Callee.getCallee())
      ->setVisibility(GlobalValue::HiddenVisibility);
  CallInst *Call = Builder.CreateCall(Callee, Arguments);
  Call->setDoesNotThrow();
  Target::of(Call).preserveStateAround(*Call);
}

void emitRangeCall(IRBuilderBase &Builder, Plane Which, Value *Address,
                   Value *Bytes, uint64_t LaneBytes, Value *Times) {
  callRuntime(
      Builder,
      Which == Plane::Read ? HEAPPROF_READ_FUNCTION : HEAPPROF_WRITE_FUNCTION,
      {Address, Builder.CreateZExtOrTrunc(Bytes, Builder.getInt64Ty()),
       Builder.getInt64(LaneBytes), Times ? Times : Builder.getInt64(1)});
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

void emitOperationCalls(Instruction &I, const Operation &Op, bool Atomically) {
  using enum Operation::Form;
  IRBuilder<> Builder(&I);
  uint64_t LaneBytes = divideCeil(Op.LaneBits, 8);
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
  } else if (Op.LaneBits % 8 != 0) {
    callRuntime(Builder, HEAPPROF_LANES_FUNCTION,
                {Address, Builder.getInt64(Op.Lanes)});
    LaneBytes = 0;
  }

  emitRangeCall(
      Builder, Op.Does == Operation::Effect::Write ? Plane::Write : Plane::Read,
      Address, Bytes, LaneBytes + (Atomically ? detail::AtomicMode : 0));
  if (Op.Does != Operation::Effect::ReadWrite)
    return;
  if (isa<AtomicCmpXchgInst>(I)) {
    Builder.SetInsertPoint(I.getNextNode());
    Bytes = Builder.CreateSelect(Builder.CreateExtractValue(&I, 1), Bytes,
                                 Builder.getInt64(0));
  }
  emitRangeCall(Builder, Plane::Write, Address, Bytes, /*LaneBytes=*/0);
}

} // namespace heapprof
