//===- Placements.h - Where a context's objects belong ----------*- C++ -*-===//
//
// Objects that are made together are mostly used together, and one placement
// cannot reuse another's free memory. So classes share a placement unless there
// is a clear gain in parting them.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_PLAN_PLACEMENTS_H
#define HEAPPROF_PROFILE_PLAN_PLACEMENTS_H

#include "format/Hints.h"
#include "profile/model/Classify.h"

namespace heapprof::hints {

Placement placementFor(const Classifier &Classes, const Figures &F,
                       const Thresholds &ClassThresholds);

/// Returns the placement for an allocator that knows only hot and cold.
Placement heatFor(const Classifier &Classes, const Figures &F);

/// Returns the mean over the run, or 0 if the length of the run is unknown.
double meanLiveBytes(const Figures &F);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_PLAN_PLACEMENTS_H
