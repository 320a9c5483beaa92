//===- Planner.cpp - Decide the hints for a profile -----------------------===//

#include "profile/plan/Planner.h"
#include "profile/plan/Decisions.h"
#include "profile/plan/Tuning.h"

namespace heapprof::hints {

static std::vector<Decision> decideWithinBudget(const Profile &P,
                                                const CallSites &Sites,
                                                bool UseLifetimesAndGroups) {
  using namespace tuning;
  static_assert(MinWeight * Plan::MaxDecisions >= 1);

  if (P.Contexts.size() <= FewContexts)
    if (std::vector<Decision> All =
            decide(P, Sites, {0, UseLifetimesAndGroups});
        All.size() <= FewDecisions)
      return All;
  return decide(P, Sites, {MinWeight, UseLifetimesAndGroups});
}

Plan makePlan(const Profile &P) {
  const CallSites Sites(P);
  return {Sites.all(), decideWithinBudget(P, Sites, true),
          decideWithinBudget(P, Sites, false), nullptr};
}

} // namespace heapprof::hints
