//===- Barriers.cpp - Where counts must be up to date ---------------------===//

#include "instrumentation-pass/analysis/Barriers.h"
#include "compat/LLVMVersions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

// All functions are assumed harmless at first, so recursive ones can stay so.
Barriers::Barriers(const Module &M) {
  for (const Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable())
      Harmless.insert(&F);

  // A callee that reads a volatile or an atomic may be waiting for something.
  const auto Disqualifies = [&](const Instruction &I) {
    return I.isVolatile() || I.isAtomic() ||
           (!isa<ReturnInst, UnreachableInst>(I) && contains(I));
  };
  SmallVector<const Function *> Worklist;
  for (const Function &F : M)
    if (Harmless.contains(&F) && any_of(instructions(F), Disqualifies))
      Worklist.push_back(&F);

  while (!Worklist.empty()) {
    const Function *F = Worklist.pop_back_val();
    if (!Harmless.erase(F))
      continue;
    for (const User *U : F->users())
      if (const auto *Call = dyn_cast<CallBase>(U); Call && contains(*Call))
        Worklist.push_back(Call->getFunction());
  }
}

bool Barriers::isHarmless(const CallBase &Call) const {
  if (!isa<CallInst>(Call) || Call.isMustTailCall() || Call.doesNotReturn() ||
      Call.hasFnAttr(Attribute::ReturnsTwice))
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return !Asm->hasSideEffects() && Call.onlyReadsMemory();

  const Function *Callee = Call.getCalledFunction();
  if (Callee && !Callee->isDeclaration())
    return Harmless.contains(Callee);

  if (!Call.doesNotThrow() || !Call.willReturn())
    return false;
  // A processor's own intrinsic may be a fence, or half of an atomic operation.
  if (isa<IntrinsicInst>(Call) && Call.hasFnAttr(Attribute::NoFree) &&
      (!Callee->isTargetIntrinsic() || Call.hasFnAttr(Attribute::NoSync)))
    return true;
  return compat::withoutErrno(Call.getMemoryEffects()).onlyReadsMemory();
}

bool Barriers::contains(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !isHarmless(*Call);
  if (I.isTerminator())
    return I.getNumSuccessors() == 0;
  // A load cannot hand an object over to another thread.
  return I.isAtomic() && !isa<LoadInst>(I);
}

SmallPtrSet<const Loop *, 8>
Barriers::loopsWithAny(const Function &F, const LoopInfo &Loops) const {
  SmallPtrSet<const Loop *, 8> Found;
  for (const Instruction &I : instructions(F))
    if (contains(I))
      for (const Loop *L = Loops.getLoopFor(I.getParent()); L;
           L = L->getParentLoop())
        Found.insert(L);
  return Found;
}

} // namespace heapprof
