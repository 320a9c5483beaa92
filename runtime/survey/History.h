//===- History.h - When moments and readings are taken ----------*- C++ -*-===//
//
// Each is taken often enough for a timeline, and seldom enough to cost under a
// hundredth of the run. Readings are also taken when memory starts to fall from
// a peak, since an allocator may give it back at once.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_HISTORY_H
#define HEAPPROF_RUNTIME_SURVEY_HISTORY_H

#include "runtime/survey/Moments.h"
#include "runtime/survey/Readings.h"

#include <atomic>

namespace heapprof::rt {

/// Only one thread at a time may call this, with its signals blocked.
class History {
public:
  using Ticks = os::Clock::Ticks;

  /// Forgets all, and sets the alarm.
  void restart(Ticks Now);
  Ticks start() const { return Start; }

  /// Takes what is due, and sets the alarm. The heap has not changed since \p
  /// Unchanged.
  void catchUp(Ticks Unchanged);
  /// The same for a dump, which takes a reading of its own.
  void catchUpOnMoments(Ticks Unchanged);

  /// Whether to read before so many bytes are given back. Any thread may ask.
  bool wantsReadingBefore(uint64_t Releasing) const;
  void readBeforeRelease();

  Moments Heap;
  Readings Resident;

private:
  /// The time from \p Now until the next piece of work that takes \p Cost.
  Ticks periodOf(Ticks Cost, Ticks Now) const;
  void read();

  Ticks Start = 0;
  Ticks NextMoment = 0;
  Ticks NextReading = 0;
  /// The most bytes, of heap and mappings, that were held up to the last
  /// reading before a release.
  std::atomic<uint64_t> PeakWhenRead = 0;
  /// One reading in each period may come before any large release.
  std::atomic<bool> MayReadEarly = false;
};

inline constinit History TheHistory;

/// The bytes of all objects, inherited ones too, as the calling thread sees it.
uint64_t liveHeapBytes();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_HISTORY_H
