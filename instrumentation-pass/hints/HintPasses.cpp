//===- HintPasses.cpp - Applies a profile's hints -------------------------===//

#include "instrumentation-pass/hints/HintPasses.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/hints/Remarks.h"
#include "instrumentation-pass/hints/Rewriter.h"
#include "instrumentation-pass/hints/SiteMatcher.h"
#include "instrumentation-pass/target/Target.h"
#include "profile/io/StoredPlan.h"
#include "profile/model/Plan.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof::hints {

struct Session {
  HintOptions Options;
  Plan Hints;
  std::unique_ptr<SiteMatcher> Matcher;

  ArrayRef<Decision> decisions() const {
    return Options.HotColdNew ? Hints.HotOrCold : Hints.Placements;
  }
};

std::shared_ptr<Session> createSession(HintOptions Options) {
  return std::make_shared<Session>(Session{std::move(Options), {}, {}});
}

/// Two calls that the optimizer merges into one lose their locations. Keeping
/// them apart costs code, so it is done only where a decision depends on it.
static void keepDecidingCallsApart(Module &M, ArrayRef<Decision> Decisions,
                                   const SiteMatcher &Matcher) {
  DenseSet<SiteId> Deciding;
  for (const Decision &D : Decisions)
    if (D.Where.isHint() || D.UnderHint)
      Deciding.insert(D.Path.begin(), D.Path.end());
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && isRealCall(*Call))
        if (const SiteId Site = Matcher.siteAt(I.getDebugLoc());
            Site != NoSite && Deciding.contains(Site))
          Call->setCannotMerge();
}

PreservedAnalyses MatchProfilePass::run(Module &M,
                                        ModuleAnalysisManager &) const {
  if (!Target::check(M, "-fheap-profile-use"))
    return PreservedAnalyses::all();
  const HintOptions &Options = Shared->Options;
  if (Error E = readHintPlan(Options.ProfilePath).moveInto(Shared->Hints)) {
    M.getContext().emitError("cannot use the heap profile " +
                             toString(std::move(E)));
    return PreservedAnalyses::all();
  }

  Shared->Matcher = std::make_unique<SiteMatcher>(M, Shared->Hints.Sites);
  warnIfStale(M, Shared->Hints.Sites, *Shared->Matcher, Options.ProfilePath);
  emitRemarks(M, Shared->decisions(), *Shared->Matcher,
              Options.HotColdNew.has_value());
  keepDecidingCallsApart(M, Shared->decisions(), *Shared->Matcher);
  return PreservedAnalyses::none();
}

PreservedAnalyses ApplyHintsPass::run(Module &M,
                                      ModuleAnalysisManager &) const {
  // A fat LTO object comes through here twice.
  const std::unique_ptr<SiteMatcher> Matcher = std::move(Shared->Matcher);
  if (!Matcher || Matcher->numFound() == 0)
    return PreservedAnalyses::all();
  rewriteCalls(M, Shared->Hints.Sites, Shared->decisions(), *Matcher,
               Shared->Options.HotColdNew);
  return PreservedAnalyses::none();
}

} // namespace heapprof::hints
