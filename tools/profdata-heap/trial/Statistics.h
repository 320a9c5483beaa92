//===- Statistics.h - Ratios of paired measurements -------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STATISTICS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STATISTICS_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>

namespace heapprof::trial {

/// Two pairs agree by chance too often, since memory is counted in whole pages.
constexpr size_t MinPairsForInterval = 3;

struct Interval {
  double Low = 0;
  double High = 0;
};

/// How a figure with hints on compares with the same figure with hints off.
struct Estimate {
  /// These are the geometric means of each side.
  double On = 0;
  double Off = 0;
  /// The 95% confidence interval of ratio(), if there were enough pairs.
  std::optional<Interval> Bounds;

  double ratio() const { return On / Off; }
};

enum class Verdict : uint8_t { Lower, Higher, NoDifference, TooFewRuns };

/// The bound that Student's t stays within, on both sides, 95% of the time.
/// \p Degrees must be at least 1.
double studentT95(size_t Degrees);

/// Compares each element of \p On with the same element of \p Off. The interval
/// is that of a paired t-test on their logarithms, so a slowdown of the machine
/// that hits both runs of a pair cancels. Returns nothing if there are no
/// pairs, or if a value is missing or is not positive.
std::optional<Estimate> estimate(llvm::ArrayRef<std::optional<uint64_t>> On,
                                 llvm::ArrayRef<std::optional<uint64_t>> Off);

/// There is a difference only if the interval leaves out 1.
Verdict judge(const Estimate &E);

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STATISTICS_H
