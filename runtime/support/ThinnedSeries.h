//===- ThinnedSeries.h - Samples of a run of any length ---------*- C++ -*-===//
//
// When the series is full, it drops the sample that will be missed least.
// Recent samples stay closer together than old ones, so that a run of days can
// still say what happened in its last minute. With 128 samples, the gap at some
// age is about a tenth of that age, and at most a few hundredths of the run.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_THINNEDSERIES_H
#define HEAPPROF_RUNTIME_SUPPORT_THINNEDSERIES_H

#include "runtime/os/Clock.h"
#include "runtime/support/Arena.h"

#include <algorithm>
#include <span>

namespace heapprof::rt {

template <typename T, size_t MaxSize = 128> class ThinnedSeries {
public:
  struct Sample {
    os::Clock::Ticks Time;
    T *Value;
  };

  std::span<const Sample> samples() const { return {Samples, Size}; }
  void clear() { Size = 0; }

  /// Returns the value of the new sample, which the caller must overwrite. \p
  /// Time may not be before that of any other.
  T &append(os::Clock::Ticks Time) {
    if (Size == MaxSize) {
      // The dropped sample moves to the end, where its value is used again.
      for (size_t Index = leastMissed(Time); Index + 1 < Size; ++Index)
        std::swap(Samples[Index], Samples[Index + 1]);
      --Size;
    }
    Sample &New = Samples[Size++];
    New = {Time, New.Value ? New.Value : Memory.allocate<T>()};
    return *New.Value;
  }

private:
  /// Never the first or the last.
  size_t leastMissed(os::Clock::Ticks Now) const {
    const os::Clock::Ticks Old = (Now - Samples[0].Time) / 4;
    const auto LossOf = [&](size_t Index) {
      const auto Gap = Samples[Index + 1].Time - Samples[Index - 1].Time;
      const auto Age = std::min(Now - Samples[Index].Time, Old);
      return static_cast<double>(Gap) / static_cast<double>(Age + 1);
    };
    size_t Least = 1;
    for (size_t Index = 2; Index + 1 < Size; ++Index)
      if (LossOf(Index) < LossOf(Least))
        Least = Index;
    return Least;
  }

  Sample Samples[MaxSize] = {};
  size_t Size = 0;
  Arena Memory;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_THINNEDSERIES_H
