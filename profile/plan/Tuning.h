//===- Tuning.h - The thresholds of planning --------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_PLAN_TUNING_H
#define HEAPPROF_PROFILE_PLAN_TUNING_H

#include <cstddef>
#include <cstdint>

namespace heapprof::hints::tuning {

// Which placement a context gets.

/// A small object is dense after a few accesses, too few for its place to
/// matter. So one that is not long-lived needs this many to be placed as hot.
constexpr unsigned BusyAccessesEach = 256;
/// A cold object with more accesses per byte than this, which is one write and
/// one read of each word, stays with its neighbours.
constexpr double IdleDensity = 0.25;
/// Objects last if the part of the run that follows their death is at most this
/// fraction of their lifetime. That allows for a program's clean shutdown.
constexpr double LastingRunLeft = 0.2;
/// A context with this share of all accesses is worth keeping with its like.
constexpr double TierShare = 0.01;
/// Such contexts go into separate tiers across a gap in density of this factor.
constexpr double TierGap = 2;
/// A tier whose densities span this factor is cut at its widest gap.
constexpr double TierWidth = 4;

// How far contexts are told apart. A context's *weight* is the mean of its
// shares of all accesses, of all allocations, and of the bytes live over time.

/// Data of this size stays in the first-level cache wherever it is placed, so
/// the accesses of a context that holds less weigh less.
constexpr double CachedBytes = 32 * 1024;
/// The factor for a context whose objects are all too large for a slab.
constexpr double UnplacedWeight = 0.01;
/// Contexts that cannot be split follow a class with this much of their weight.
constexpr double Majority = 0.9;

// Each hint costs code and a few cycles. A program with more contexts or
// decisions than these gets none for what weighs less than MinWeight.
constexpr size_t FewContexts = 256;
constexpr size_t FewDecisions = 24;
constexpr double MinWeight = 0.002;

} // namespace heapprof::hints::tuning

#endif // HEAPPROF_PROFILE_PLAN_TUNING_H
