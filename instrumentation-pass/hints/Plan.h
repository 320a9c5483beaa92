//===- Plan.h - All that a profile asks for ---------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_PLAN_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_PLAN_H

#include "instrumentation-pass/hints/Automaton.h"
#include "instrumentation-pass/hints/CallSites.h"
#include "instrumentation-pass/hints/Decisions.h"
#include "profile/Profile.h"
#include <optional>
#include <vector>

namespace heapprof::hints {

/// Depends on the profile alone, not on the code being compiled.
class Plan {
public:
  Plan(Profile Source, bool UseLifetimesAndGroups);
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  const Profile &profile() const { return P; }
  const CallSites &sites() const { return Sites; }
  llvm::ArrayRef<Decision> decisions() const { return Decisions; }
  const Automaton &automaton() const { return Machine; }

private:
  Profile P;
  CallSites Sites;
  std::vector<Decision> Decisions;
  Automaton Machine;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_PLAN_H
