//===- Readings.cpp - Where the resident memory is ------------------------===//

#include "runtime/survey/Readings.h"

#include "runtime/os/Modules.h"
#include "runtime/tracking/Mappings.h"
#include "runtime/tracking/Tracker.h"

#include <algorithm>
#include <utility>

namespace heapprof::rt {

using raw::Residency;

/// For what the program has not mapped itself.
static uint64_t Residency::*partOf(const os::Area &Each) {
  // The object table is no more precise than twice this.
  constexpr size_t Margin = 4096;
  const AddressRange Inner = {Each.Range.Begin + Margin,
                              Each.Range.End - Margin};
  if (Each.IsOurs)
    return &Residency::Profiler;
  if (Each.IsFile)
    return &Residency::Files;
  if (TheTracker.hasHadObjectsNear(Inner) || TheTracker.hasObjectIn(Each.Range))
    return &Residency::Allocator;
  if (Each.IsLikeStack)
    return &Residency::Stacks;
  return os::LoadedModule::containing(Each.Range.Begin) ? &Residency::Files
                                                        : &Residency::Other;
}

static void addArea(Residency &Sum, const os::Area &Each, os::PageMap &Pages,
                    Tally *Sums) {
  uint64_t Rest = Each.ResidentBytes;
  TheMappings.forEachIn(Each.Range, [&](const Mappings::Entry &Part) {
    const uint64_t Bytes =
        std::min(Rest, Pages.residentBytesIn(Part.Range, Each));
    Rest -= Bytes;
    Sum.Mapped += Bytes;
    if (Tally::ContextTotals *Context =
            Sums ? Sums->totalsOf(Part.Value) : nullptr)
      Context->MappedResidentBytes =
          std::min(Context->MappedResidentBytes + Bytes, Context->MappedBytes);
  });
  Sum.*partOf(Each) += Rest;
  Sum.Resident += Each.ResidentBytes - (Each.IsOurs ? Rest : 0);
}

bool Readings::take(uint64_t LiveBytes, os::PageMap &Pages, Tally *Sums) {
  Residency Sum = {};
  Sum.TimeNs = os::Clock::now();
  if (!os::forEachArea([&](const os::Area &Each) {
        if (Each.ResidentBytes != 0)
          addArea(Sum, Each, Pages, Sums);
      }))
    return false;

  // A large block may go on into an area in which no object begins.
  for (uint64_t *Source : {&Sum.Allocator, &Sum.Other}) {
    const uint64_t Bytes = std::min(*Source, LiveBytes - Sum.Heap);
    *Source -= Bytes;
    Sum.Heap += Bytes;
  }
  if (HasForgottenBlocks)
    Sum.Other += std::exchange(Sum.Allocator, 0);

  Latest = Sum;
  Series.append(Sum.TimeNs) = Sum.Resident;
  updatePeak();
  Costs[0] = std::exchange(Costs[1], os::Clock::now() - Sum.TimeNs);
  return true;
}

void Readings::updatePeak() {
  uint64_t Most = std::max(Highest.Resident, Latest.Resident);
  // The runtime's memory seldom shrinks, so it was no more at the new mark. The
  // kernel's count is off by some pages for each CPU.
  constexpr uint64_t Tolerance = uint64_t{1} << 20;
  const uint64_t Mark = os::highestResidentBytes();
  const uint64_t OldMark = std::exchange(HighWaterMark, Mark);
  if (Mark > OldMark && Mark > Most + Latest.Profiler + Tolerance)
    Most = Mark - Latest.Profiler;
  if (Latest.Resident >= HighestRead) {
    Highest = Latest;
    HighestRead = Latest.Resident;
  }
  Highest.Resident = Most;
}

os::Clock::Ticks Readings::cost() const {
  // One that was long may have been preempted.
  constexpr os::Clock::Ticks Least = 100000;
  return std::max(Least, std::min(Costs[0], Costs[1]));
}

void Readings::clear() {
  Series.clear();
  Highest = {};
  HighestRead = 0;
}

} // namespace heapprof::rt
