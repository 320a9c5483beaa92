//===- Moments.h - The leading contexts over time ---------------*- C++ -*-===//
//
// A *moment* has the live bytes of the contexts that had the most. Other
// threads go on while it is taken, so it is exact only if there are none.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_MOMENTS_H
#define HEAPPROF_RUNTIME_SURVEY_MOMENTS_H

#include "runtime/stacks/Contexts.h"
#include "runtime/support/ThinnedSeries.h"

#include <span>

namespace heapprof::rt {

/// Not thread-safe.
class Moments {
public:
  static constexpr size_t MaxLeaders = 64;

  /// See raw::Moment.
  struct Moment {
    uint64_t Bytes;
    uint64_t Cutoff;
    uint32_t NumLeaders;
    ContextId Leaders[MaxLeaders];
    uint64_t Shares[MaxLeaders];
  };

  /// The heap must not have changed since \p Time.
  void take(os::Clock::Ticks Time);
  /// About how long that takes.
  static os::Clock::Ticks cost();

  auto samples() const { return Series.samples(); }
  void clear() { Series.clear(); }

private:
  std::span<const int64_t> addUpAccounts();

  ThinnedSeries<Moment> Series;
  /// Room for the live bytes of each context.
  std::span<int64_t> Sums;
  Arena Memory;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_MOMENTS_H
