//===- CallSites.cpp - One context for each call in the source ------------===//

#include "instrumentation-pass/counting/CallSites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace heapprof {

constexpr StringLiteral KeptAttribute = "heapprof-keep-call-sites";

static bool mayAllocate(const CallBase &Call) {
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm())
    return false;
  // A function declared `pure` may still allocate scratch space.
  return !Call.onlyAccessesArgMemory() || Call.doesNotAccessMemory();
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
