//===- Masks.cpp - Code that finds the active lanes -----------------------===//

#include "instrumentation-pass/analysis/Masks.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace heapprof {

Value *maskBits(IRBuilderBase &Builder, Value *Mask) {
  const auto *Fixed = dyn_cast<FixedVectorType>(Mask->getType());
  return Fixed ? Builder.CreateBitCast(
                     Mask, Builder.getIntNTy(Fixed->getNumElements()))
               : Mask;
}

Value *limitLanes(IRBuilderBase &Builder, Value *Mask, Value *Limit) {
  Value *Below = Builder.CreateIntrinsic(
      Intrinsic::get_active_lane_mask, {Mask->getType(), Limit->getType()},
      {Constant::getNullValue(Limit->getType()), Limit});
  return Builder.CreateLogicalAnd(Below, Mask);
}

Value *countActiveLanes(IRBuilderBase &Builder, Value *Mask) {
  Value *Bits = maskBits(Builder, Mask);
  Type *T = Bits->getType();
  Value *Count = T->isVectorTy()
                     ? Builder.CreateAddReduce(
                           Builder.CreateZExt(Bits, T->getWithNewBitWidth(32)))
                     : Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits);
  return Builder.CreateZExtOrTrunc(Count, Builder.getInt64Ty());
}

Value *firstActiveLane(IRBuilderBase &Builder, Value *Mask) {
  Value *Bits = maskBits(Builder, Mask);
  Value *NoneIsPoison = Builder.getTrue();
  if (Bits->getType()->isVectorTy())
    return Builder.CreateIntrinsic(Intrinsic::experimental_cttz_elts,
                                   {Builder.getInt64Ty(), Bits->getType()},
                                   {Bits, NoneIsPoison});
  return Builder.CreateZExtOrTrunc(
      Builder.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, NoneIsPoison),
      Builder.getInt64Ty());
}

static Value *hasActiveLane(IRBuilderBase &Builder, Value *Bits) {
  return Bits->getType()->isVectorTy() ? Builder.CreateOrReduce(Bits)
                                       : Builder.CreateIsNotNull(Bits);
}

static Value *dropFirstActiveLane(IRBuilderBase &Builder, Value *Bits) {
  if (Bits->getType()->isVectorTy())
    return Builder.CreateInsertElement(Bits, Builder.getFalse(),
                                       firstActiveLane(Builder, Bits));
  return Builder.CreateAnd(
      Bits, Builder.CreateSub(Bits, ConstantInt::get(Bits->getType(), 1)));
}

Value *loopOverActiveLanes(IRBuilderBase &Builder, Value *Mask) {
  Value *Bits = Builder.CreateFreeze(maskBits(Builder, Mask));
  BasicBlock *Before = Builder.GetInsertBlock();
  Instruction *Exit = SplitBlockAndInsertIfThen(hasActiveLane(Builder, Bits),
                                                Builder.GetInsertPoint(),
                                                /*Unreachable=*/false);
  BasicBlock *Body = Exit->getParent();
  Builder.SetInsertPoint(Exit);
  PHINode *Left = Builder.CreatePHI(Bits->getType(), 2);
  Value *Rest = dropFirstActiveLane(Builder, Left);
  Left->addIncoming(Bits, Before);
  Left->addIncoming(Rest, Body);
  Instruction *Latch = Builder.CreateCondBr(hasActiveLane(Builder, Rest), Body,
                                            Exit->getSuccessor(0));
  Exit->eraseFromParent();
  Builder.SetInsertPoint(Latch);
  return firstActiveLane(Builder, Left);
}

} // namespace heapprof
