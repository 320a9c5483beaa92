//===- Timeline.cpp - The live bytes over time ----------------------------===//

#include "runtime/tracking/Timeline.h"

namespace heapprof::rt {

Series::Ticks Series::extend(Ticks Now, int64_t Level) {
  Length = std::max(Start + Length, Now) - Start;
  for (; indexOf(Now) >= MaxIntervals; ++Doublings) {
    std::fill(Highest + Used, Highest + MaxIntervals, Level);
    Used = MaxIntervals / 2;
    for (size_t Index = 0; Index < Used; ++Index)
      Highest[Index] = std::max(Highest[2 * Index], Highest[(2 * Index) + 1]);
  }
  for (; Used <= indexOf(Now); ++Used)
    Highest[Used] = Level;
  return Start + offsetOf(indexOf(Now) + 1);
}

void Series::settle(int64_t Peak) {
  *std::max_element(Highest, Highest + Used) = Peak;
  for (int64_t &Bytes : std::span(Highest, Used))
    Bytes = std::clamp<int64_t>(Bytes, 0, Peak);
}

void Timeline::advance(Ticks Now, int64_t Level) {
  // Nobody waits here. The loser tries again at its next change.
  if (Busy.exchange(true, std::memory_order_acquire))
    return;
  const Ticks NewEnd = Shared.extend(Now, Level);
  addTo(Shared);
  End = NewEnd;
  Highest = Level;
  Busy.store(false, std::memory_order_release);
}

} // namespace heapprof::rt
