//===- Planner.h - Decide the hints for a profile ---------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_PLAN_PLANNER_H
#define HEAPPROF_PROFILE_PLAN_PLANNER_H

#include "profile/model/Plan.h"
#include "profile/model/Profile.h"

namespace heapprof::hints {

/// The result refers to the strings of \p P, which must outlive it.
Plan makePlan(const Profile &P);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_PLAN_PLANNER_H
