//===- CallSites.cpp - The calls that a stack trace shows -----------------===//

#include "instrumentation-pass/counting/CallSites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace heapprof {

constexpr StringLiteral KeptAttribute = "heapprof-keep-call-sites";

bool isRealCall(const CallBase &Call) {
  return !isa<IntrinsicInst>(Call) && !Call.isInlineAsm();
}

BasicBlock::iterator afterReturn(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return std::next(Call.getIterator());
  SplitCriticalEdge(Invoke, /*SuccNum=*/0);
  return Invoke->getNormalDest()->getFirstInsertionPt();
}

static bool mayAllocate(const CallBase &Call) {
  // A function declared `pure` may still allocate scratch space.
  return isRealCall(Call) &&
         (!Call.onlyAccessesArgMemory() || Call.doesNotAccessMemory());
}

void keepCallSitesApart(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && mayAllocate(*Call))
      Call->setCannotMerge();
  F.addFnAttr(KeptAttribute);
}

PreservedAnalyses KeepNewCallSitesApartPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  if (F.hasFnAttribute(KeptAttribute))
    keepCallSitesApart(F);
  return PreservedAnalyses::all();
}

} // namespace heapprof
