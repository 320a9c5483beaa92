//===- Operations.cpp - What an instruction does to memory ----------------===//

#include "instrumentation-pass/analysis/Operations.h"
#include "compat/LLVMVersions.h"
#include "format/Shadow.h"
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
  Found.push_back(
      {Form::Contiguous, Does, Pointer, Builder.getInt64(Bytes), 8 * Bytes, 1});
}

void OperationList::addValue(Effect Does, Value *Pointer, Type *T) {
  if (T->isVectorTy())
    Found.push_back({Form::Contiguous, Does, Pointer,
                     Builder.getInt64(Layout.getTypeStoreSize(T)),
                     Layout.getTypeSizeInBits(T->getScalarType()), lanesOf(T)});
  else
    addScalar(Does, Pointer, T);
}

void OperationList::addBlock(Effect Does, Value *Pointer, Value *Bytes) {
  constexpr uint64_t Unit = 8;
  static_assert(shadow::blockAccesses(Unit) == 1 &&
                shadow::blockAccesses(Unit + 1) == 2);
  const auto *Known = dyn_cast<ConstantInt>(Bytes);
  Found.push_back({Form::Contiguous, Does, Pointer, Bytes, 8 * Unit,
                   Known ? shadow::blockAccesses(Known->getZExtValue()) : 0});
}

void OperationList::describeIntrinsic(IntrinsicInst &Call) {
  const auto Arg = [&](unsigned N) { return Call.getArgOperand(N); };
  const auto MaskAfter = [&](unsigned Pointer, Form Shape) {
    return Arg(Pointer + 1 +
               (Shape == Form::Packed ? 0 : compat::OperandsBeforeMask));
  };
  const auto Load = [&](Form Shape) {
    addLanes(Shape, Read, Arg(0), MaskAfter(0, Shape), laneBitsOf(&Call));
  };
  const auto Store = [&](Form Shape) {
    addLanes(Shape, Write, Arg(1), MaskAfter(1, Shape), laneBitsOf(Arg(0)));
  };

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
  default:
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
    : Layout(I.getDataLayout()),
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
