//===- Accesses.cpp - What counts as an access ----------------------------===//

#include "instrumentation-pass/counting/Accesses.h"
#include "format/Shadow.h"
#include "instrumentation-pass/counting/BlockOperations.h"
#include "instrumentation-pass/counting/Marks.h"
#include "instrumentation-pass/counting/Pointers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

static unsigned lanesOf(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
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

  void find(const TargetLibraryInfo &TLI);

private:
  void findInCall(CallBase &Call, const TargetLibraryInfo &TLI);
  void findInIntrinsic(IntrinsicInst &Call);
  void findInX86Intrinsic(IntrinsicInst &Call, StringRef Name);

  void add(Value *Pointer, Value *Address, Value *Count);
  void addFixed(Value *Pointer, uint64_t Count);
  void addBlock(Value *Pointer, Value *Bytes);
  void addMasked(Value *Pointer, Value *Mask, uint64_t Stride);
  void addScattered(Value *Pointers, Value *Mask);
  void addIndexed(Value *Base, Value *Indices, Value *Scale, Value *Mask);

  Value *x86Mask(Value *Mask, unsigned Lanes);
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

void AccessFinder::addFixed(Value *Pointer, uint64_t Count) {
  if (mayPointToHeap(Pointer))
    add(Pointer, Pointer, Builder.getInt64(Count));
}

void AccessFinder::addBlock(Value *Pointer, Value *Bytes) {
  if (const auto *Known = dyn_cast<ConstantInt>(Bytes)) {
    addFixed(Pointer, shadow::blockAccesses(Known->getZExtValue()));
  } else if (mayPointToHeap(Pointer)) {
    constexpr uint64_t Unit = 8;
    static_assert(shadow::blockAccesses(Unit) == 1 &&
                  shadow::blockAccesses(Unit + 1) == 2);
    Value *Padded =
        Builder.CreateAdd(Builder.CreateZExt(Bytes, Builder.getInt64Ty()),
                          Builder.getInt64(Unit - 1));
    add(Pointer, Pointer, Builder.CreateUDiv(Padded, Builder.getInt64(Unit)));
  }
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
  if (!mayPointToHeap(Pointer))
    return;
  Value *Address = Pointer;
  if (Stride != 0)
    Address = Builder.CreatePtrAdd(
        Pointer,
        Builder.CreateMul(firstActiveLane(Mask), Builder.getInt64(Stride)));
  add(Pointer, Address, activeLanes(Mask));
}

void AccessFinder::addScattered(Value *Pointers, Value *Mask) {
  if (!mayPointToHeap(Pointers))
    return;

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

/// An x86 gather or scatter is plain arithmetic, so unlike a getelementptr it
/// may lead from its base to other objects.
void AccessFinder::addIndexed(Value *Base, Value *Indices, Value *Scale,
                              Value *Mask) {
  const unsigned Lanes = lanesOf(Indices->getType());
  auto *Wide = FixedVectorType::get(Builder.getInt64Ty(), Lanes);
  Value *Offsets = Builder.CreateMul(
      Builder.CreateSExt(Indices, Wide),
      ConstantInt::get(Wide, cast<ConstantInt>(Scale)->getZExtValue()));
  Value *Start = Builder.CreateVectorSplat(
      Lanes, Builder.CreatePtrToInt(Base, Builder.getInt64Ty()));
  addScattered(
      Builder.CreateIntToPtr(Builder.CreateAdd(Start, Offsets),
                             FixedVectorType::get(Base->getType(), Lanes)),
      Mask);
}

/// Turns a mask of bits or of sign bits into a vector of \p Lanes booleans.
Value *AccessFinder::x86Mask(Value *Mask, unsigned Lanes) {
  if (auto *Vector = dyn_cast<VectorType>(Mask->getType()))
    Mask = Builder.CreateIsNeg(
        Builder.CreateBitCast(Mask, VectorType::getInteger(Vector)));
  else
    Mask = Builder.CreateBitCast(
        Mask, FixedVectorType::get(Builder.getInt1Ty(),
                                   Mask->getType()->getIntegerBitWidth()));
  return Builder.CreateShuffleVector(
      Mask, createSequentialMask(0, Lanes, /*NumUndefs=*/0));
}

// These come in families of dozens, which only their names tell apart.
void AccessFinder::findInX86Intrinsic(IntrinsicInst &Call, StringRef Name) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto Lanes = [&](unsigned N) { return lanesOf(Arg(N)->getType()); };
  const auto Has = [&](auto... Parts) { return (Name.contains(Parts) || ...); };

  if (Has("gatherpf", "scatterpf"))
    return;
  if (Has(".gather")) {
    addIndexed(Arg(1), Arg(2), Arg(4),
               x86Mask(Arg(3), std::min(Lanes(0), Lanes(2))));
  } else if (Has(".scatter")) {
    addIndexed(Arg(0), Arg(2), Arg(4),
               x86Mask(Arg(1), std::min(Lanes(2), Lanes(3))));
  } else if (Has(".maskload.", ".maskstore.")) {
    addMasked(Arg(0), x86Mask(Arg(1), Lanes(1)),
              Arg(1)->getType()->getScalarSizeInBits() / 8);
  } else if (Has(".maskmov")) {
    const unsigned Bytes = Arg(1)->getType()->getPrimitiveSizeInBits() / 8;
    Value *Mask = Builder.CreateBitCast(
        Arg(1), FixedVectorType::get(Builder.getInt8Ty(), Bytes));
    addMasked(Arg(2), x86Mask(Mask, Bytes), 1);
  } else if (Has(".pmov") && Has(".mem.")) {
    // In `pmov.qw.mem`, w is the size of a stored element.
    const uint64_t Stride = StringSwitch<uint64_t>(Name.split(".mem.").first)
                                .EndsWith("d", 4)
                                .EndsWith("w", 2)
                                .Default(1);
    addMasked(Arg(0), x86Mask(Arg(2), Lanes(1)), Stride);
  } else if (Has(".ldu.dq", "movrs", ".vcvtnee", ".vcvtneo")) {
    addFixed(Arg(0), lanesOf(Call.getType()));
  } else if (Has(".movnt", ".directstore", ".vbcstne", ".cmpccxadd", ".aadd",
                 ".aand", ".aor", ".axor")) {
    addFixed(Arg(0), 1);
  } else if (Has(".movdir64b")) {
    addBlock(Arg(0), Builder.getInt64(64));
    addBlock(Arg(1), Builder.getInt64(64));
  }
}

void AccessFinder::findInIntrinsic(IntrinsicInst &Call) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto ElementSize = [&](const Value *Vector) {
    return I.getDataLayout().getTypeSizeInBits(
               Vector->getType()->getScalarType()) /
           8;
  };

  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
    addMasked(Arg(0), Arg(1), ElementSize(&Call));
    break;
  case Intrinsic::masked_store:
    addMasked(Arg(1), Arg(2), ElementSize(Arg(0)));
    break;
  case Intrinsic::masked_expandload:
    addMasked(Arg(0), Arg(1), /*Stride=*/0);
    break;
  case Intrinsic::masked_compressstore:
    addMasked(Arg(1), Arg(2), /*Stride=*/0);
    break;
  case Intrinsic::masked_gather:
    addScattered(Arg(0), Arg(1));
    break;
  case Intrinsic::masked_scatter:
    addScattered(Arg(1), Arg(2));
    break;
  default:
    if (const StringRef Name = Call.getCalledFunction()->getName();
        Name.starts_with("llvm.x86."))
      findInX86Intrinsic(Call, Name);
  }
}

void AccessFinder::findInCall(CallBase &Call, const TargetLibraryInfo &TLI) {
  if (const auto Block = asInlineBlockOperation(Call, TLI)) {
    for (Value *Operand : Block->Operands)
      addBlock(Operand, Block->Length);
  } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    findInIntrinsic(*Intrinsic);
  } else {
    // The back end never copies an argument with a call to memcpy.
    for (const unsigned N : seq(Call.arg_size()))
      if (Call.isByValArgument(N))
        addBlock(Call.getArgOperand(N),
                 Builder.getInt64(I.getDataLayout().getTypeAllocSize(
                     Call.getParamByValType(N))));
  }
}

void AccessFinder::find(const TargetLibraryInfo &TLI) {
  if (isa<LoadInst, StoreInst>(I))
    addFixed(getLoadStorePointerOperand(&I), lanesOf(getLoadStoreType(&I)));
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    addFixed(Update->getPointerOperand(), 1);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    addFixed(Exchange->getPointerOperand(), 1);
  else if (auto *Call = dyn_cast<CallBase>(&I))
    findInCall(*Call, TLI);
}

bool isCertain(const Access &A) { return isa<ConstantInt>(A.Count); }

std::vector<Access> findAccesses(Function &F, const Exemptions &Exempt,
                                 const TargetLibraryInfo &TLI) {
  std::vector<Access> Found;
  for (Instruction &I : instructions(F))
    if ((isa<CallBase>(I) || I.mayReadOrWriteMemory()) && !Exempt.contains(I))
      AccessFinder(I, Found).find(TLI);
  return Found;
}

} // namespace heapprof
