//===- Plan.cpp - All that a profile asks for -----------------------------===//

#include "instrumentation-pass/hints/Plan.h"

namespace heapprof::hints {

/// Each hint costs code and a few cycles, so a program with many contexts gets
/// hints only for those that weigh something.
static std::vector<Decision> decideWithinBudget(const Profile &P,
                                                const CallSites &Sites,
                                                bool UseLifetimesAndGroups) {
  constexpr size_t FewContexts = 256;
  constexpr size_t FewDecisions = 24;
  constexpr double MinWeight = 0.002;

  if (P.Contexts.size() <= FewContexts)
    if (std::vector<Decision> All =
            decide(P, Sites, {0, UseLifetimesAndGroups});
        All.size() <= FewDecisions)
      return All;
  return decide(P, Sites, {MinWeight, UseLifetimesAndGroups});
}

Plan::Plan(Profile Source, bool UseLifetimesAndGroups)
    : P(std::move(Source)), Sites(P),
      Decisions(decideWithinBudget(P, Sites, UseLifetimesAndGroups)),
      Machine(P, Sites, Decisions) {}

} // namespace heapprof::hints
