//===- Placements.h - Where a context's objects belong ----------*- C++ -*-===//
//
// Objects that are made together are mostly used together, and one placement
// cannot reuse another's free memory. So classes share a placement unless there
// is a clear gain in parting them. There are two such gains.
//
// Data that is walked often is quicker without other data in between. But the
// nodes of one list may come from many contexts, and a walk gives them all much
// the same density. So the busy contexts are ranked by density, and cut into
// *tiers* only at wide gaps. A tier is placed as hot if all of it is hot.
//
// Data that comes and goes gives its pages back only if none that lasts is in
// between, however much of the run each of them lives.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_PLAN_PLACEMENTS_H
#define HEAPPROF_PROFILE_PLAN_PLACEMENTS_H

#include "format/Hints.h"
#include "profile/model/Classify.h"

namespace heapprof::hints {

class Placer {
public:
  explicit Placer(const Profile &P);

  Placement placementFor(const Figures &F) const;
  /// Returns the placement for an allocator that knows only hot and cold.
  Placement heatFor(const Figures &F) const;
  std::string reasonFor(const Figures &F) const;

private:
  bool isIdle(const Figures &F) const;
  /// Numbers them from 1 for the hottest.
  std::optional<unsigned> hotTierOf(const Figures &F) const;

  Classifier Classes;
  double ColdPercent;
  /// The least density of each hot tier, descending.
  std::vector<double> Floors;
};

/// Returns the mean over the run, or 0 if the length of the run is unknown.
double meanLiveBytes(const Figures &F);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_PLAN_PLACEMENTS_H
