//===- TripCounts.h - Counts that follow from a loop's length ---*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_TRIPCOUNTS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_TRIPCOUNTS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/SetVector.h"

namespace heapprof {

/// The instructions that compute pending counts and their addresses.
using Bookkeeping = llvm::SmallSetVector<llvm::Instruction *, 16>;

/// Where a count grows by the same amount in each iteration of a loop whose
/// trip count is known on entry, computes its final value before the loop. The
/// additions in the loop are left behind, unused. New code joins \p Code.
void useTripCounts(Bookkeeping &Code, const llvm::LoopInfo &Loops,
                   llvm::ScalarEvolution &SE);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_TRIPCOUNTS_H
