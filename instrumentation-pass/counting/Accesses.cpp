//===- Accesses.cpp - What counts as an access ----------------------------===//

#include "instrumentation-pass/counting/Accesses.h"
#include "instrumentation-pass/counting/Selection.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

SmallVector<Operation, 2> countedOperations(Instruction &I, Storage Where,
                                            const Exemptions &Exempt,
                                            const TargetLibraryInfo &TLI) {
  if (Exempt.contains(I) || !(isa<CallBase>(I) || I.mayReadOrWriteMemory()))
    return {};
  OperationList List(I, TLI);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    Target::of(Call).describeIntrinsic(*Call, List);
  return to_vector<2>(
      make_filter_range(List.operations(), [&](const Operation &Op) {
        return mayPointInto(Where, Op.Pointer);
      }));
}

namespace {

/// Appends the accesses of one instruction to a list.
class AccessFinder {
public:
  AccessFinder(Instruction &I, std::vector<Access> &Found)
      : I(I), Found(Found),
        Builder(I.getContext(), InstSimplifyFolder(I.getDataLayout())) {
    Builder.SetInsertPoint(&I);
  }

  void find(const Operation &Op);

private:
  void add(Value *Pointer, Value *Address, Value *Count);
  void addContiguous(const Operation &Op);
  void addMasked(Value *Pointer, Value *Mask, uint64_t Stride);
  void addScattered(Value *Pointers, Value *Mask);

  Value *maskBits(Value *Mask);
  Value *activeLanes(Value *Mask);
  Value *firstActiveLane(Value *Mask);

  Instruction &I;
  std::vector<Access> &Found;
  IRBuilder<InstSimplifyFolder> Builder;
};

} // namespace

void AccessFinder::add(Value *Pointer, Value *Address, Value *Count) {
  if (const auto *Known = dyn_cast<Constant>(Count)) {
    if (isa<ConstantInt>(Known) && !Known->isNullValue())
      Found.push_back({&I, Pointer, Address, Count});
    return;
  }
  Address = Builder.CreateSelect(Builder.CreateIsNotNull(Count), Address,
                                 Constant::getNullValue(Address->getType()));
  Found.push_back({&I, Pointer, Address, Count});
}

void AccessFinder::addContiguous(const Operation &Op) {
  Value *Count = Builder.getInt64(Op.Lanes);
  if (!isa<ConstantInt>(Op.Extent)) {
    const uint64_t Unit = Op.LaneBits / 8;
    Value *Padded =
        Builder.CreateAdd(Builder.CreateZExt(Op.Extent, Builder.getInt64Ty()),
                          Builder.getInt64(Unit - 1));
    Count = Builder.CreateUDiv(Padded, Builder.getInt64(Unit));
  }
  add(Op.Pointer, Op.Pointer, Count);
}

Value *AccessFinder::maskBits(Value *Mask) {
  return Builder.CreateBitCast(Mask,
                               Builder.getIntNTy(lanesOf(Mask->getType())));
}

Value *AccessFinder::activeLanes(Value *Mask) {
  return Builder.CreateZExtOrTrunc(
      Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, maskBits(Mask)),
      Builder.getInt64Ty());
}

Value *AccessFinder::firstActiveLane(Value *Mask) {
  return Builder.CreateZExtOrTrunc(
      Builder.CreateBinaryIntrinsic(Intrinsic::cttz, maskBits(Mask),
                                    Builder.getTrue()),
      Builder.getInt64Ty());
}

/// Lane N is at `Pointer + N * Stride`. Inactive ones may be out of bounds.
void AccessFinder::addMasked(Value *Pointer, Value *Mask, uint64_t Stride) {
  Value *Address = Pointer;
  if (Stride != 0)
    Address = Builder.CreatePtrAdd(
        Pointer,
        Builder.CreateMul(firstActiveLane(Mask), Builder.getInt64(Stride)));
  add(Pointer, Address, activeLanes(Mask));
}

void AccessFinder::addScattered(Value *Pointers, Value *Mask) {
  Value *Base = Pointers;
  while (isa<GetElementPtrInst>(Base) && Base->getType()->isVectorTy())
    Base = cast<GetElementPtrInst>(Base)->getPointerOperand();
  if (!Base->getType()->isVectorTy() && !isIntegerBase(Base)) {
    add(Base, Builder.CreateExtractElement(Pointers, firstActiveLane(Mask)),
        activeLanes(Mask));
    return;
  }

  for (const unsigned Lane : seq(lanesOf(Mask->getType()))) {
    Value *Address = Builder.CreateExtractElement(Pointers, Lane);
    add(Address, Address,
        Builder.CreateZExt(Builder.CreateExtractElement(Mask, Lane),
                           Builder.getInt64Ty()));
  }
}

void AccessFinder::find(const Operation &Op) {
  switch (Op.Shape) {
  case Operation::Form::Contiguous:
    addContiguous(Op);
    break;
  case Operation::Form::Masked:
    addMasked(Op.Pointer, Op.Extent, Op.LaneBits / 8);
    break;
  case Operation::Form::Packed:
    addMasked(Op.Pointer, Op.Extent, /*Stride=*/0);
    break;
  case Operation::Form::Scattered:
    addScattered(Op.Pointer, Op.Extent);
    break;
  }
}

bool isCertain(const Access &A) { return isa<ConstantInt>(A.Count); }

std::vector<Access> findAccesses(Function &F, const Exemptions &Exempt,
                                 const TargetLibraryInfo &TLI) {
  std::vector<Access> Found;
  for (Instruction &I : instructions(F))
    for (const Operation &Op : countedOperations(I, Storage::Heap, Exempt, TLI))
      AccessFinder(I, Found).find(Op);
  return Found;
}

} // namespace heapprof
