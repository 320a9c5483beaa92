//===- Accesses.cpp - What counts as an access ----------------------------===//

#include "instrumentation-pass/counting/Accesses.h"
#include "instrumentation-pass/analysis/Masks.h"
#include "instrumentation-pass/counting/Selection.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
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
  void addMasked(const Operation &Op);
  void addScattered(const Operation &Op);
  Value *activeLanes(const Operation &Op);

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
  Value *Count = Builder.CreateElementCount(Builder.getInt64Ty(), Op.Lanes);
  if (Op.Lanes.isZero()) {
    const uint64_t Unit = Op.LaneBits / 8;
    Value *Padded =
        Builder.CreateAdd(Builder.CreateZExt(Op.Extent, Builder.getInt64Ty()),
                          Builder.getInt64(Unit - 1));
    Count = Builder.CreateUDiv(Padded, Builder.getInt64(Unit));
  }
  add(Op.Pointer, Op.Pointer, Count);
}

Value *AccessFinder::activeLanes(const Operation &Op) {
  return Builder.CreateMul(countActiveLanes(Builder, Op.Extent),
                           Builder.getInt64(Op.LanesPerBoolean));
}

/// Inactive lanes may be out of bounds.
void AccessFinder::addMasked(const Operation &Op) {
  // Lanes that share their bytes are charged to the first byte.
  const uint64_t Stride = Op.LanesPerBoolean * (Op.LaneBits / 8);
  Value *Address = Op.Pointer;
  if (Stride != 0)
    Address = Builder.CreatePtrAdd(
        Address, Builder.CreateMul(firstActiveLane(Builder, Op.Extent),
                                   Builder.getInt64(Stride)));
  add(Op.Pointer, Address, activeLanes(Op));
}

void AccessFinder::addScattered(const Operation &Op) {
  Value *Pointers = Op.Pointer;
  Value *Mask = Op.Extent;
  Value *Base = Pointers;
  while (isa<GetElementPtrInst>(Base) && Base->getType()->isVectorTy())
    Base = cast<GetElementPtrInst>(Base)->getPointerOperand();
  if (!Base->getType()->isVectorTy() && !isIntegerBase(Base)) {
    add(Base,
        Builder.CreateExtractElement(Pointers, firstActiveLane(Builder, Mask)),
        activeLanes(Op));
    return;
  }

  Value *Each = Builder.getInt64(Op.LanesPerBoolean);
  if (Mask->getType()->isScalableTy()) {
    IRBuilder<> InLoop(&I);
    Value *Lane = loopOverActiveLanes(InLoop, Mask);
    auto *Address = InLoop.Insert(ExtractElementInst::Create(Pointers, Lane));
    Found.push_back({Address, Address, Address, Each});
    return;
  }

  for (const unsigned Lane : seq(lanesOf(Mask->getType()))) {
    Value *Address = Builder.CreateExtractElement(Pointers, Lane);
    Value *Active = Builder.CreateZExt(Builder.CreateExtractElement(Mask, Lane),
                                       Builder.getInt64Ty());
    add(Address, Address, Builder.CreateMul(Active, Each));
  }
}

void AccessFinder::find(const Operation &Op) {
  switch (Op.Shape) {
  case Operation::Form::Contiguous:
    addContiguous(Op);
    break;
  case Operation::Form::Masked:
    addMasked(Op);
    break;
  case Operation::Form::Packed:
    add(Op.Pointer, Op.Pointer, activeLanes(Op));
    break;
  case Operation::Form::Scattered:
    addScattered(Op);
    break;
  }
}

bool isCertain(const Access &A) { return isa<ConstantInt>(A.Count); }

std::vector<Access> findAccesses(Function &F, const Exemptions &Exempt,
                                 FunctionAnalysisManager &FAM) {
  const auto &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  std::vector<Operation> Operations;
  for (Instruction &I : instructions(F))
    append_range(Operations, countedOperations(I, Storage::Heap, Exempt, TLI));

  const size_t NumBlocks = F.size();
  std::vector<Access> Found;
  for (const Operation &Op : Operations)
    AccessFinder(*Op.At, Found).find(Op);
  if (F.size() != NumBlocks)
    FAM.invalidate(F, PreservedAnalyses::none());
  return Found;
}

} // namespace heapprof
