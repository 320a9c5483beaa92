//===- Operations.cpp - What an instruction does to memory ----------------===//

#include "instrumentation-pass/analysis/Operations.h"
#include "compat/LLVMVersions.h"
#include "format/Shadow.h"
#include "instrumentation-pass/analysis/Masks.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

using enum Operation::Effect;

unsigned lanesOf(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? Vector->getNumElements() : 1;
}

// About the lengths up to which the back end would avoid a call.
constexpr uint64_t MaxInlineCopy = 128;
constexpr uint64_t MaxInlineComparison = 32;

static bool isAtMost(const Value *Length, uint64_t Limit) {
  const auto *Known = dyn_cast<ConstantInt>(Length);
  return Known && Known->getZExtValue() <= Limit;
}

static SmallVector<Value *, 2> pointerOperands(const MemIntrinsic &Call) {
  if (const auto *Transfer = dyn_cast<MemTransferInst>(&Call))
    return {Transfer->getRawDest(), Transfer->getRawSource()};
  return {Call.getRawDest()};
}

static bool isShortEqualityTest(const CallBase &Call,
                                const TargetLibraryInfo &TLI) {
  LibFunc Callee = NotLibFunc;
  if (!isa<CallInst>(Call) || Call.isMustTailCall() ||
      !TLI.getLibFunc(Call, Callee) || !TLI.has(Callee))
    return false;
  return (Callee == LibFunc_bcmp ||
          (Callee == LibFunc_memcmp &&
           isOnlyUsedInZeroEqualityComparison(&Call))) &&
         isAtMost(Call.getArgOperand(2), MaxInlineComparison);
}

std::optional<BlockOperation>
asInlineBlockOperation(const CallBase &Call, const TargetLibraryInfo &TLI) {
  if (isShortEqualityTest(Call, TLI))
    return {{{Call.getArgOperand(0), Call.getArgOperand(1)},
             Call.getArgOperand(2),
             /*MayBecomeCall=*/true}};

  const auto *Memory = dyn_cast<MemIntrinsic>(&Call);
  if (!Memory)
    return std::nullopt;
  const SmallVector<Value *, 2> Operands = pointerOperands(*Memory);
  const bool IsInlineOnly =
      is_contained({Intrinsic::memcpy_inline, Intrinsic::memset_inline},
                   Memory->getIntrinsicID());
  const bool CannotBeCall =
      IsInlineOnly || any_of(Operands, [](const Value *Pointer) {
        return Pointer->getType()->getPointerAddressSpace() != 0;
      });
  const bool IsShort = isAtMost(Memory->getLength(), MaxInlineCopy);
  if (CannotBeCall || IsShort)
    return {{Operands, Memory->getLength(), IsShort && !IsInlineOnly}};
  return std::nullopt;
}

void OperationList::addScalar(Effect Does, Value *Pointer, Type *T) {
  const uint64_t Bytes = Layout.getTypeStoreSize(T);
  Found.push_back({At, Form::Contiguous, Does, Pointer, Builder.getInt64(Bytes),
                   8 * Bytes, ElementCount::getFixed(1)});
}

/// Returns the vector whose lanes are laid out as those of \p T, or null.
static VectorType *asVector(Type *T, const DataLayout &Layout) {
  if (auto *Opaque = dyn_cast<TargetExtType>(T))
    T = Opaque->getLayoutType();
  if (!T->isArrayTy() && !(T->isStructTy() && T->isScalableTy()))
    return dyn_cast<VectorType>(T);

  // The parts of both are all alike.
  Type *Part = T->getContainedType(0);
  const uint64_t NumParts =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  if (NumParts == 0 || !VectorType::isValidElementType(Part->getScalarType()) ||
      Layout.getTypeSizeInBits(Part) != Layout.getTypeAllocSizeInBits(Part))
    return nullptr;
  const ElementCount Each = Part->isVectorTy()
                                ? cast<VectorType>(Part)->getElementCount()
                                : ElementCount::getFixed(1);
  return VectorType::get(Part->getScalarType(), Each * NumParts);
}

void OperationList::addValue(Effect Does, Value *Pointer, Type *T) {
  VectorType *Vector = asVector(T, Layout);
  if (!Vector) {
    addScalar(Does, Pointer, T);
    return;
  }
  Found.push_back({At, Form::Contiguous, Does, Pointer,
                   Builder.CreateTypeSize(Builder.getInt64Ty(),
                                          Layout.getTypeStoreSize(Vector)),
                   Layout.getTypeSizeInBits(Vector->getElementType()),
                   Vector->getElementCount()});
}

void OperationList::addBlock(Effect Does, Value *Pointer, Value *Bytes) {
  constexpr uint64_t Unit = 8;
  static_assert(shadow::blockAccesses(Unit) == 1 &&
                shadow::blockAccesses(Unit + 1) == 2);
  const auto *Known = dyn_cast<ConstantInt>(Bytes);
  const uint64_t Lanes =
      Known ? shadow::blockAccesses(Known->getZExtValue()) : 0;
  Found.push_back({At, Form::Contiguous, Does, Pointer, Bytes, 8 * Unit,
                   ElementCount::getFixed(isUInt<32>(Lanes) ? Lanes : 0)});
}

void OperationList::moveAfter() {
  const DebugLoc Location = At->getDebugLoc();
  Builder.SetInsertPoint(At->getNextNode());
  Builder.SetCurrentDebugLocation(Location);
  At = Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::donothing, {});
  Builder.SetInsertPoint(At);
}

/// Whether \p Mask is that of a loop whose last iteration takes the remainder.
/// Its active lanes come first, and so are Packed.
static bool isTailMask(const Value *Mask) {
  const auto IsLaneMask = [](const Value *V) {
    const auto *Call = dyn_cast<IntrinsicInst>(V);
    return Call && Call->getIntrinsicID() == Intrinsic::get_active_lane_mask;
  };
  const auto *Phi = dyn_cast<PHINode>(Mask);
  return Phi ? all_of(Phi->incoming_values(), IsLaneMask) : IsLaneMask(Mask);
}

void OperationList::describePredicated(VPIntrinsic &Call, Form Shape) {
  const Value *Stored = Call.getMemoryDataParam();
  addLanes(
      Shape, Stored ? Write : Read, Call.getMemoryPointerParam(),
      limitLanes(Builder, Call.getMaskParam(), Call.getVectorLengthParam()),
      laneBitsOf(Stored ? Stored : &Call));
}

void OperationList::describeIntrinsic(IntrinsicInst &Call) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto Add = [&](Form Shape, Effect Does, unsigned Pointer, Value *Data) {
    Value *Mask = Arg(Pointer + 1 +
                      (Shape == Form::Packed ? 0 : compat::OperandsBeforeMask));
    if (Shape == Form::Masked && isTailMask(Mask))
      Shape = Form::Packed;
    addLanes(Shape, Does, Arg(Pointer), Mask, laneBitsOf(Data));
  };
  const auto Load = [&](Form Shape) { Add(Shape, Read, 0, &Call); };
  const auto Store = [&](Form Shape) { Add(Shape, Write, 1, Arg(0)); };

  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
    Load(Form::Masked);
    break;
  case Intrinsic::masked_store:
    Store(Form::Masked);
    break;
  case Intrinsic::masked_expandload:
    Load(Form::Packed);
    break;
  case Intrinsic::masked_compressstore:
    Store(Form::Packed);
    break;
  case Intrinsic::masked_gather:
    Load(Form::Scattered);
    break;
  case Intrinsic::masked_scatter:
    Store(Form::Scattered);
    break;
  case Intrinsic::vp_load:
  case Intrinsic::vp_store:
    describePredicated(cast<VPIntrinsic>(Call), Form::Masked);
    break;
  case Intrinsic::vp_gather:
  case Intrinsic::vp_scatter:
    describePredicated(cast<VPIntrinsic>(Call), Form::Scattered);
    break;
  default:
    // Each version of LLVM has more kinds of histogram.
    if (Call.getCalledFunction()->getName().starts_with(
            "llvm.experimental.vector.histogram."))
      for (const Effect Does : {Read, Write})
        addLanes(Form::Scattered, Does, Arg(0), Arg(2), laneBitsOf(Arg(1)));
    break;
  }
}

void OperationList::describeCall(CallBase &Call, const TargetLibraryInfo &TLI) {
  if (const auto Block = asInlineBlockOperation(Call, TLI)) {
    for (const auto [N, Operand] : enumerate(Block->Operands))
      addBlock(N == 0 && isa<MemIntrinsic>(Call) ? Write : Read, Operand,
               Block->Length);
  } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    describeIntrinsic(*Intrinsic);
  } else {
    // The back end never copies an argument with a call to memcpy.
    for (const unsigned N : seq(Call.arg_size()))
      if (Call.isByValArgument(N))
        addBlock(Read, Call.getArgOperand(N),
                 Builder.getInt64(
                     Layout.getTypeAllocSize(Call.getParamByValType(N))));
  }
}

OperationList::OperationList(Instruction &I, const TargetLibraryInfo &TLI)
    : At(&I), Layout(I.getDataLayout()),
      Builder(I.getContext(), InstSimplifyFolder(Layout)) {
  Builder.SetInsertPoint(&I);
  if (isa<LoadInst, StoreInst>(I))
    addValue(isa<LoadInst>(I) ? Read : Write, getLoadStorePointerOperand(&I),
             getLoadStoreType(&I));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    addScalar(ReadWrite, I.getOperand(0), I.getOperand(1)->getType());
  else if (auto *Call = dyn_cast<CallBase>(&I))
    describeCall(*Call, TLI);
}

} // namespace heapprof
