//===- Pointers.cpp - What a pointer may point to -------------------------===//

#include "instrumentation-pass/analysis/Pointers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace heapprof {

/// How many values mayPointInto looks at before it gives up.
constexpr unsigned MaxOrigins = 256;

/// A smaller local variable is not taken for an arena.
constexpr uint64_t MinStackArena = 64;

static bool mayBeArena(const Value *V) {
  if (const auto *Local = dyn_cast<AllocaInst>(V)) {
    const auto Size = Local->getAllocationSize(Local->getDataLayout());
    return !Size || Size->getKnownMinValue() >= MinStackArena;
  }
  if (const auto *Global = dyn_cast<GlobalVariable>(V))
    return !Global->isConstant();
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(V);
  return isa<GlobalAlias>(V) ||
         (Intrinsic &&
          Intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address);
}

static bool isOutsideHeap(const Value *V) {
  if (isa<AllocaInst, GlobalValue>(V))
    return true;
  if (const auto *Arg = dyn_cast<Argument>(V))
    return Arg->hasByValAttr();
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(V))
    return Intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address ||
           Intrinsic->getIntrinsicID() == Intrinsic::thread_pointer;
  if (const auto *Call = dyn_cast<CallInst>(V)) {
    const Function *Callee = Call->getCalledFunction();
    return Callee && Callee->getName() == "__errno_location";
  }
  if (const auto *Load = dyn_cast<LoadInst>(V)) {
    const MDNode *Type = Load->getMetadata(LLVMContext::MD_tbaa);
    return Type && Type->isTBAAVtableAccess();
  }
  return false;
}

/// Adds what each caller passes for \p Arg, if all callers are known.
static bool addActualArguments(const Argument &Arg,
                               SmallVectorImpl<const Value *> &Sources) {
  const Function *F = Arg.getParent();
  if (!F->hasLocalLinkage() || F->use_empty())
    return false;
  for (const Use &U : F->uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != F ||
        Sources.size() == MaxOrigins)
      return false;
    Sources.push_back(Call->getArgOperand(Arg.getArgNo()));
  }
  return true;
}

/// Adds the pointers that \p V is derived from, if they are known.
static bool addSources(const Value *V,
                       SmallVectorImpl<const Value *> &Sources) {
  if (const auto *Arg = dyn_cast<Argument>(V))
    return addActualArguments(*Arg, Sources);
  if (const auto *GEP = dyn_cast<GEPOperator>(V))
    Sources.push_back(GEP->getPointerOperand());
  else if (const auto *Phi = dyn_cast<PHINode>(V))
    append_range(Sources, Phi->incoming_values());
  else if (const auto *Select = dyn_cast<SelectInst>(V))
    Sources.append({Select->getTrueValue(), Select->getFalseValue()});
  return !Sources.empty();
}

bool mayPointInto(Storage Where, const Value *Pointer) {
  if (Pointer->getType()->getPointerAddressSpace() != 0)
    return false;

  SmallVector<const Value *> Worklist{Pointer};
  SmallPtrSet<const Value *, 16> Seen{Pointer};
  bool MayBeNull = false;
  bool HasVariableOffset = false;
  while (!Worklist.empty()) {
    const Value *V = Worklist.pop_back_val();
    if (Where == Storage::HeapAndArenas && mayBeArena(V))
      return true;
    if (isOutsideHeap(V))
      continue;
    if (isa<ConstantPointerNull, UndefValue>(V)) {
      MayBeNull = true;
      continue;
    }
    if (const auto *GEP = dyn_cast<GEPOperator>(V))
      HasVariableOffset |= !GEP->hasAllConstantIndices();

    SmallVector<const Value *> Sources;
    if (!addSources(V, Sources) || Seen.size() > MaxOrigins)
      return true;
    for (const Value *Source : Sources)
      if (Seen.insert(Source).second)
        Worklist.push_back(Source);
  }
  return MayBeNull && HasVariableOffset;
}

bool isIntegerBase(const Value *Base) {
  return isa<Constant, IntToPtrInst>(getUnderlyingObject(Base, 0));
}

// A phi is first assumed to keep the root that it enters its loop with. Those
// whose other inputs then disagree become roots, until all assumptions hold.
ObjectRoots::ObjectRoots(const Function &F) {
  SmallVector<const Instruction *> Derived;
  for (const BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (const Instruction &I : *Block)
      if (I.getType()->isPointerTy() &&
          isa<GetElementPtrInst, PHINode, SelectInst>(I))
        Derived.push_back(&I);

  for (bool Settled = false; !Settled;) {
    for (const Instruction *I : Derived)
      Roots[I] = nullptr;
    for (const Instruction *I : Derived)
      Roots[I] = deriveRoot(*I);

    Settled = true;
    for (const Instruction *I : Derived) {
      if (isa<PHINode>(I) && deriveRoot(*I) != Roots[I]) {
        Ambiguous.insert(I);
        Settled = false;
      }
    }
  }
}

/// While the roots are being derived, this is null for a value not yet reached.
const Value *ObjectRoots::rootOf(const Value *Pointer) const {
  const auto Found = Roots.find(Pointer);
  return Found != Roots.end() ? Found->second : Pointer;
}

const Value *ObjectRoots::deriveRoot(const Instruction &I) const {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    const Value *Base = rootOf(GEP->getPointerOperand());
    return GEP->hasAllConstantIndices() || !isIntegerBase(Base) ? Base : &I;
  }
  if (Ambiguous.contains(&I))
    return &I;

  const Value *Common = nullptr;
  for (const Value *Choice : drop_begin(I.operands(), isa<SelectInst>(I))) {
    const Value *Root = rootOf(Choice);
    if (Common && Root && Root != Common)
      return &I;
    Common = Common ? Common : Root;
  }
  // Constants are no objects: null plus one offset or another may be two.
  return isa<Constant>(Common) ? &I : Common;
}

} // namespace heapprof
