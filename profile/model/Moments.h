//===- Moments.h - The live bytes of contexts over time ---------*- C++ -*-===//
//
// At each of its moments, a run knows the live bytes of the machine stacks that
// had the most. Any other had at most the moment's cutoff, and counts as none.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_MOMENTS_H
#define HEAPPROF_PROFILE_MODEL_MOMENTS_H

#include "profile/model/Profile.h"

namespace heapprof {

/// The last of \p Moments, which has one at time 0, that is not after \p
/// TimeNs.
const Moment &momentAt(llvm::ArrayRef<Moment> Moments, uint64_t TimeNs);

uint64_t liveAt(const Figures &F, const Moment &When);
/// How many more bytes were live at \p To, at the least.
uint64_t growthBetween(const Figures &F, const Moment &From, const Moment &To);

/// Whether over a hundredth of the moment's bytes is in no history.
inline bool isSketchy(const Moment &M) { return M.Unlisted > M.Bytes / 100; }

/// For a run that exited: leaves out the last moments, if a long run has freed
/// most of its heap in them.
llvm::ArrayRef<Moment> dropTeardown(llvm::ArrayRef<Moment> Moments);

/// The bytes that \p F gained in the second half of the run, if it grew all
/// through that half without slowing down much. Otherwise 0.
uint64_t findSteadyGrowth(const Figures &F, llvm::ArrayRef<Moment> Moments);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_MOMENTS_H
