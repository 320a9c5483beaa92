//===- RuntimeCalls.cpp - What the runtime counts -------------------------===//

#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "instrumentation-pass/analysis/Masks.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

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

void emitOperationCalls(const Operation &Op, bool Atomically) {
  using enum Operation::Form;
  Instruction &I = *Op.At;
  IRBuilder<> Builder(&I);
  uint64_t LaneBytes = divideCeil(Op.LaneBits, 8);
  Value *Address = Op.Pointer;
  Value *Bytes = Op.Extent;
  if (Op.Shape == Packed) {
    Value *Active = Builder.CreateFreeze(maskBits(Builder, Op.Extent));
    Bytes = Builder.CreateMul(countActiveLanes(Builder, Active),
                              Builder.getInt64(Op.LanesPerBoolean * LaneBytes));
  } else if (Op.Shape != Contiguous) {
    Value *Lane = loopOverActiveLanes(Builder, Op.Extent);
    Bytes = Builder.getInt64(Op.LanesPerBoolean * LaneBytes);
    Address =
        Op.Shape == Scattered
            ? Builder.CreateExtractElement(Address, Lane)
            : Builder.CreatePtrAdd(Address, Builder.CreateMul(Lane, Bytes));
  } else if (Op.LaneBits % 8 != 0) {
    callRuntime(
        Builder, HEAPPROF_LANES_FUNCTION,
        {Address, Builder.CreateElementCount(Builder.getInt64Ty(), Op.Lanes)});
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
