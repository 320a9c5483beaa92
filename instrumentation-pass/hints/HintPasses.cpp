//===- HintPasses.cpp - Applies a profile's hints -------------------------===//

#include "instrumentation-pass/hints/HintPasses.h"
#include "instrumentation-pass/Target.h"
#include "instrumentation-pass/hints/Plan.h"
#include "instrumentation-pass/hints/Remarks.h"
#include "instrumentation-pass/hints/Rewriter.h"
#include "instrumentation-pass/hints/SiteMatcher.h"
#include "profile/MergedFile.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof::hints {

struct Session {
  HintOptions Options;
  std::unique_ptr<Plan> ThePlan;
  std::unique_ptr<SiteMatcher> Matcher;
};

std::shared_ptr<Session> createSession(HintOptions Options) {
  auto New = std::make_shared<Session>();
  New->Options = std::move(Options);
  return New;
}

/// Two calls that the optimizer merges into one lose their locations.
static void keepMatchedCallsApart(Module &M, const SiteMatcher &Matcher) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && isRealCall(*Call) &&
          Matcher.siteAt(I.getDebugLoc()) != NoSite)
        Call->setCannotMerge();
}

PreservedAnalyses MatchProfilePass::run(Module &M, ModuleAnalysisManager &) {
  if (!checkTarget(M, "-fheap-profile-use"))
    return PreservedAnalyses::all();
  const HintOptions &Options = Shared->Options;
  Expected<Profile> P = readMergedFile(Options.ProfilePath);
  if (!P) {
    M.getContext().emitError("cannot use the heap profile " +
                             toString(P.takeError()));
    return PreservedAnalyses::all();
  }

  const bool HotColdNew = Options.HotColdNew.has_value();
  Shared->ThePlan = std::make_unique<Plan>(std::move(*P), !HotColdNew);
  Shared->Matcher = std::make_unique<SiteMatcher>(M, Shared->ThePlan->sites());
  warnIfStale(M, *Shared->ThePlan, *Shared->Matcher, Options.ProfilePath);
  emitRemarks(M, *Shared->ThePlan, *Shared->Matcher, HotColdNew);
  keepMatchedCallsApart(M, *Shared->Matcher);
  return PreservedAnalyses::none();
}

PreservedAnalyses ApplyHintsPass::run(Module &M, ModuleAnalysisManager &) {
  // A fat LTO object comes through here twice.
  const std::unique_ptr<SiteMatcher> Matcher = std::move(Shared->Matcher);
  if (!Matcher || Matcher->numFound() == 0)
    return PreservedAnalyses::all();
  rewriteCalls(M, *Shared->ThePlan, *Matcher, Shared->Options.HotColdNew);
  return PreservedAnalyses::none();
}

} // namespace heapprof::hints
