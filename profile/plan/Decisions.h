//===- Decisions.h - The frames that decide a class -------------*- C++ -*-===//
//
// Contexts are split by their innermost call site, then by its caller, and so
// on, until each part is of one class. These contexts, innermost first,
//
//     malloc@xmalloc  xmalloc@open   open@main     hot
//     malloc@xmalloc  xmalloc@open   open@reload   hot
//     malloc@xmalloc  xmalloc@audit  audit@main    cold
//     malloc@parse    parse@main                   cold
//
// give three decisions:
//
//     malloc@xmalloc  xmalloc@open                 hot
//     malloc@xmalloc  xmalloc@audit                cold
//     malloc@parse                                 cold
//
// A site that is already on the path is passed over, so a decision holds at any
// depth of recursion.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_PLAN_DECISIONS_H
#define HEAPPROF_PROFILE_PLAN_DECISIONS_H

#include "profile/model/Plan.h"
#include "profile/model/Profile.h"
#include "profile/plan/CallSites.h"
#include <vector>

namespace heapprof::hints {

struct DecisionPolicy {
  /// Contexts are not split, nor hinted, for less than this. Weight is the mean
  /// of their shares of the profile's accesses, allocations and live bytes.
  /// The accesses of a context too small to miss the cache count for less.
  double MinWeight = 0;
  /// Whether the allocator takes more than hot and cold.
  bool UseLifetimesAndGroups = true;
};

std::vector<Decision> decide(const Profile &P, const CallSites &Sites,
                             DecisionPolicy Policy);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_PLAN_DECISIONS_H
