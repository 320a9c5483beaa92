//===- PendingRange.cpp - Joins sweeps at run time ------------------------===//

#include "instrumentation-pass/detail/PendingRange.h"
#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace heapprof {

AllocaInst *PendingRange::create(Instruction *Position) {
  IRBuilder<> Builder(Position->getContext());
  Builder.SetInsertPointPastAllocas(Position->getFunction());
  Type *Word = Builder.getInt64Ty();
  Type *Fields = StructType::get(Builder.getPtrTy(), Word, Word);
  AllocaInst *Variable = Builder.CreateAlloca(Fields, nullptr, "heapprof.held");
  Builder.SetInsertPoint(Position);
  Builder.CreateStore(Constant::getNullValue(Fields), Variable);
  return Variable;
}

PendingRange::Contents PendingRange::load(IRBuilderBase &Builder) const {
  Value *All = Builder.CreateLoad(Variable->getAllocatedType(), Variable);
  return {Builder.CreateExtractValue(All, 0),
          Builder.CreateExtractValue(All, 1),
          Builder.CreateExtractValue(All, 2)};
}

void PendingRange::countIf(IRBuilderBase &Builder, Value *Condition,
                           const Contents &Old) const {
  Instruction *Next = &*Builder.GetInsertPoint();
  const DebugLoc Location = Builder.getCurrentDebugLocation();
  IRBuilder<> Then(SplitBlockAndInsertIfThen(Condition, Next->getIterator(),
                                             /*Unreachable=*/false));
  Then.SetCurrentDebugLocation(Location);
  emitRangeCall(Then, Which, Old.Begin, Old.Bytes, LaneBytes, Old.Times);
  Builder.SetInsertPoint(Next->getParent(), Next->getIterator());
  Builder.SetCurrentDebugLocation(Location);
}

void PendingRange::add(IRBuilderBase &Builder, Value *Begin,
                       Value *Bytes) const {
  Value *const One = Builder.getInt64(1);
  const Contents Old = load(Builder);
  Value *Repeats = Builder.CreateAnd(Builder.CreateICmpEQ(Begin, Old.Begin),
                                     Builder.CreateICmpEQ(Bytes, Old.Bytes));
  Value *Continues = Builder.CreateAnd(
      Builder.CreateICmpEQ(Begin, Builder.CreatePtrAdd(Old.Begin, Old.Bytes)),
      Builder.CreateICmpEQ(Old.Times, One));
  Value *const New[] = {
      Builder.CreateSelect(Continues, Old.Begin, Begin),
      Builder.CreateSelect(Continues, Builder.CreateAdd(Old.Bytes, Bytes),
                           Bytes),
      Builder.CreateSelect(Repeats, Builder.CreateAdd(Old.Times, One), One)};
  for (const auto [Index, Field] : enumerate(New))
    Builder.CreateStore(
        Field,
        Builder.CreateStructGEP(Variable->getAllocatedType(), Variable, Index));
  countIf(Builder, Builder.CreateNot(Builder.CreateOr(Repeats, Continues)),
          Old);
}

void PendingRange::flush(IRBuilderBase &Builder) const {
  const Contents Old = load(Builder);
  countIf(Builder, Builder.CreateIsNotNull(Old.Bytes), Old);
}

} // namespace heapprof
