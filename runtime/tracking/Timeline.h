//===- Timeline.h - The live bytes over time --------------------*- C++ -*-===//
//
// The run is cut into equal intervals, and each keeps the most bytes that were
// live in it. When they run out, neighbours merge. So the series has a bounded
// size, and always holds the peak.
//
// A thread keeps the maximum of its current interval to itself, and hands it in
// when it finds that the interval is over. It sees the live bytes as Peak.h
// describes: exactly if it is alone.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_TIMELINE_H
#define HEAPPROF_RUNTIME_TRACKING_TIMELINE_H

#include "runtime/os/Clock.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

namespace heapprof::rt {

class Series {
public:
  using Ticks = os::Clock::Ticks;

  static constexpr size_t MaxIntervals = 512;

  void restart(Ticks Now) {
    Start = Now;
    Length = Used = Doublings = 0;
  }

  /// Adds the intervals through that of \p Now, with \p Level bytes live in
  /// each. Returns when that interval ends.
  Ticks extend(Ticks Now, int64_t Level);
  /// The series must reach \p When already.
  void raise(Ticks When, int64_t Bytes) {
    int64_t &Most = Highest[indexOf(When)];
    Most = std::max(Most, Bytes);
  }
  /// Makes the maximum \p Peak, which threads may have seen a little
  /// differently.
  void settle(int64_t Peak);

  std::span<const int64_t> intervals() const { return {Highest, Used}; }
  /// The share of the time up to the last extend() that precedes an interval.
  double shareBefore(size_t Index) const {
    return static_cast<double>(offsetOf(Index)) /
           static_cast<double>(Length + 1);
  }

private:
  /// The first intervals last about a microsecond.
  unsigned shift() const { return 10 + Doublings; }
  Ticks offsetOf(size_t Index) const { return Ticks{Index} << shift(); }
  size_t indexOf(Ticks When) const {
    // The clocks of two CPUs may disagree a little.
    return (std::max(When, Start) - Start) >> shift();
  }

  Ticks Start = 0;
  Ticks Length = 0;
  unsigned Doublings = 0;
  size_t Used = 0;
  int64_t Highest[MaxIntervals] = {};
};

/// One thread's part in the process's series.
class Timeline {
public:
  using Ticks = Series::Ticks;

  /// The live bytes have changed by \p Change, to \p Live.
  [[gnu::always_inline]] void note(Ticks Now, int64_t Live, int64_t Change) {
    if (Now >= End) [[unlikely]]
      advance(Now, Live - Change);
    Highest = std::max(Highest, Live);
  }

  /// Adds what this thread has not handed in yet.
  void addTo(Series &All) const {
    if (End != 0)
      All.raise(End - 1, Highest);
  }

  // These are only for while the world is stopped.
  static const Series &shared() { return Shared; }
  static void restartShared(Ticks Now) {
    Shared.restart(Now);
    // A thread of a forked child's parent may have been at work on it.
    Busy = false;
  }

private:
  void advance(Ticks Now, int64_t Level);

  Ticks End = 0;
  int64_t Highest = 0;

  static inline constinit Series Shared;
  static inline std::atomic<bool> Busy;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_TIMELINE_H
