//===- Carries.cpp - What does not fit in the counters --------------------===//

#include "runtime/shadow/Carries.h"

#include "runtime/platform/Clock.h"
#include "runtime/shadow/Stripes.h"
#include "runtime/support/HashMap.h"

#include <algorithm>
#include <span>

namespace heapprof::rt {

void Carries::add(uintptr_t Granule, uint64_t Count) {
  Leaf &Data = Map.findOrCreate(Granule << shadow::GranuleShift);
  if (!suspicionOf(Granule).load(std::memory_order_relaxed))
    suspicionOf(Granule).store(1, std::memory_order_relaxed);
  if (!Data.flagFor(Granule).load(std::memory_order_relaxed))
    Data.flagFor(Granule).store(true, std::memory_order_relaxed);
  Data.Counts[Granule % GranulesPerLeaf].fetch_add(Count,
                                                   std::memory_order_relaxed);
}

/// Calls \p Visit with a page's flag and those of its counts that are in range.
template <typename Visitor>
void Carries::forEachFlaggedPage(Granules Range, Visitor Visit) {
  for (uintptr_t First = Range.First, Next; First < Range.end(); First = Next) {
    Leaf *Data = Map.find(First << shadow::GranuleShift);
    Next =
        platform::alignUp(First + 1, Data ? GranulesPerPage : GranulesPerLeaf);
    if (Data && Data->flagFor(First).load(std::memory_order_relaxed))
      Visit(Data->flagFor(First),
            std::span(&Data->Counts[First % GranulesPerLeaf],
                      std::min(Next, Range.end()) - First));
  }
}

uint64_t Carries::sum(Granules Range) {
  uint64_t Sum = 0;
  forEachFlaggedPage(Range, [&](std::atomic<bool> &, auto Counts) {
    for (const std::atomic<uint64_t> &Count : Counts)
      Sum += Count.load(std::memory_order_relaxed);
  });
  return Sum;
}

void Carries::clear(Granules Range) {
  forEachFlaggedPage(Range, [](std::atomic<bool> &Flag, auto Counts) {
    for (std::atomic<uint64_t> &Count : Counts)
      if (Count.load(std::memory_order_relaxed) != 0)
        Count.store(0, std::memory_order_relaxed);
    if (Counts.size() == GranulesPerPage)
      Flag.store(false, std::memory_order_relaxed);
  });
}

/// Threads that race on a counter can each see it wrap, where a true second
/// wrap would take tens of microseconds. Losing counts is better than inventing
/// them.
static bool isEchoOfLastCarry(uintptr_t Granule) {
  constexpr platform::Clock::Ticks Window = 4096;
  constexpr unsigned TimeBits = 44;
  static std::atomic<uint64_t> Recent[256];

  // An entry is the counter's hash above the time, so that subtracting two for
  // the same counter leaves the interval between them.
  const uint64_t Hash = mix(Granule * Stripes::MaxStripes, Stripes::own());
  const uint64_t Now = (Hash >> TimeBits << TimeBits) + platform::Clock::now();
  const uint64_t Last = Recent[Hash % std::size(Recent)].exchange(Now);
  return Now - Last + Window < 2 * Window;
}

// The handlers behind platform/EntryPoints.S.

extern "C" void heapprofCarry(uintptr_t Granule) {
  if (!Stripes::ownIsShared() || !isEchoOfLastCarry(Granule))
    Carries::add(Granule, shadow::CounterRange);
}

extern "C" void heapprofAdd(uintptr_t Granule, uint64_t Count) {
  Carries::add(Granule, Count);
}

} // namespace heapprof::rt
