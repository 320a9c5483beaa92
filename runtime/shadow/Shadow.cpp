//===- Shadow.cpp - Counts accesses, and reads the counts -----------------===//

#include "runtime/shadow/Shadow.h"

#include "runtime/platform/Memory.h"

namespace heapprof::rt {

using platform::CounterGroup;
using platform::CounterSum;
using shadow::Counter;

static Counter *counterAt(uintptr_t Address) {
  return reinterpret_cast<Counter *>(Address);
}

namespace {
/// The whole pages within a run of counters.
struct InnerPages {
  uintptr_t Begin;
  uintptr_t End;

  InnerPages(const Counter *First, const Counter *Last)
      : Begin(platform::alignUp(reinterpret_cast<uintptr_t>(First),
                                platform::PageSize)),
        End(platform::alignDown(reinterpret_cast<uintptr_t>(Last),
                                platform::PageSize)) {}
};
} // namespace

static void addUp(const Counter *Next, const Counter *End, CounterSum &Total) {
  CounterSum Sum = Total;
  for (; Next + CounterGroup::Size < End; Next += CounterGroup::Size)
    Sum += CounterGroup(Next);
  Sum += CounterGroup(Next, End - Next);
  Total = Sum;
}

/// Leaves clean counters unwritten, so that untouched pages take no memory.
static void clearIfDirty(Counter *Next, Counter *End) {
  constexpr size_t Width = CounterGroup::Size;
  for (; Next + (4 * Width) <= End; Next += 4 * Width) {
    CounterGroup Line(Next);
    for (size_t Part = 1; Part < 4; ++Part)
      Line |= CounterGroup(Next + (Part * Width));
    if (!Line.isZero())
      __builtin_memset(Next, 0, 4 * Width * sizeof(Counter));
  }
  for (; Next + Width <= End; Next += Width)
    if (!CounterGroup(Next).isZero())
      __builtin_memset(Next, 0, Width * sizeof(Counter));
  if (!CounterGroup(Next, End - Next).isZero())
    for (size_t Index = 0; Index < Width; ++Index)
      *std::min(Next + Index, End - 1) = 0;
}

void Shadow::carry(uintptr_t Granule) {
  Carries::add(Granule, shadow::CounterRange);
}

void Shadow::countAnyBlock(uintptr_t Address, size_t Bytes) {
  const uintptr_t Granule = Address >> shadow::GranuleShift;
  const uint64_t Count = shadow::blockAccesses(Bytes);
  if (Count == 0)
    return;
  if (Count >= shadow::CounterRange)
    Carries::add(Granule, Count);
  else if (Stripes::ownIsShared()
               ? platform::addToStripe<true>(Granule, Count)
               : platform::addToStripe<false>(Granule, Count))
    carry(Granule);
}

uint64_t Shadow::sumAny(Granules Range) {
  CounterSum Sum;
  for (unsigned Index = 0; Index < Stripes::size(); ++Index) {
    const Counter *First = Stripes::counters(Index) + Range.First;
    const Counter *End = First + Range.Count;
    if (Range.Count < ManyGranules) {
      addUp(First, End, Sum);
      continue;
    }
    const InnerPages Pages(First, End);
    addUp(First, counterAt(Pages.Begin), Sum);
    addUp(counterAt(Pages.End), End, Sum);
    platform::forEachTouchedRun(
        Pages.Begin, Pages.End,
        [](uintptr_t RunBegin, uintptr_t RunEnd, void *Total) {
          addUp(counterAt(RunBegin), counterAt(RunEnd),
                *static_cast<CounterSum *>(Total));
        },
        &Sum);
  }
  return Sum.total() + Carries::sum(Range);
}

void Shadow::clearAny(Granules Range) {
  for (unsigned Index = 0; Index < Stripes::size(); ++Index) {
    Counter *First = Stripes::counters(Index) + Range.First;
    Counter *End = First + Range.Count;
    if (Range.Count < ManyGranules) {
      clearIfDirty(First, End);
      continue;
    }
    const InnerPages Pages(First, End);
    clearIfDirty(First, counterAt(Pages.Begin));
    clearIfDirty(counterAt(Pages.End), End);
    platform::releasePages(counterAt(Pages.Begin), Pages.End - Pages.Begin);
  }
  Carries::clear(Range);
}

} // namespace heapprof::rt
