//===- Snapshot.cpp - The run's figures at one moment ---------------------===//

#include "runtime/output/Snapshot.h"
#include "runtime/output/Caveats.h"
#include "runtime/survey/History.h"
#include "runtime/survey/Pinning.h"
#include "runtime/tracking/Alarm.h"
#include "runtime/tracking/Mappings.h"
#include "runtime/tracking/Sampler.h"

#include <algorithm>
#include <cerrno>

namespace heapprof::rt {

static bool HasForgottenBlocks = false;

void Snapshot::noteForgottenBlocks() {
  HasForgottenBlocks = true;
  TheHistory.Resident.noteForgottenBlocks();
}

static bool knowsEveryBlock() {
  return !HasForgottenBlocks && !Sampler::isActive();
}

/// An unknown block may hold the only pointer to a known one.
static bool canScan() {
  // A child that does little must not pay for all of its parent's heap.
  constexpr int64_t SmallHeap = int64_t{16} << 20;
  return TheOptions.LeakScan && knowsEveryBlock() &&
         !Caveats::anyAreOfUntrackedBlocks() &&
         ThePeak.inherited() <= std::max(SmallHeap, 16 * ThePeak.highest());
}

Census &Snapshot::takeCensus(bool ForScan) {
  TheHistory.catchUpOnMoments(TheAlarm.due());
  if (ForScan && !Paused.emplace().holdsAll())
    Paused.reset();
  return Census::take(Paused ? Census::Inherited::All
                             : Census::Inherited::NearOwnObjects);
}

Snapshot::Snapshot(const ExitingThread *Exiting)
    : Taken(takeCensus(Exiting && canScan())) {
  settlePeak();
  History.extend(Time, static_cast<int64_t>(Taken.result().LiveHeapBytes));
  History.settle(static_cast<int64_t>(PeakBytes));
  nameThreads();

  TheMappings.dropThoseOfAllocators();
  TheMappings.forEachIn({0, UINTPTR_MAX}, [&](const Mappings::Entry &Each) {
    if (Tally::ContextTotals *Sum = Taken.result().totalsOf(Each.Value))
      Sum->MappedBytes += Each.Range.size();
  });
  os::callWithDescriptors([&] { return survey(Exiting); });
  Paused.reset();

  for (ContextId Id = 0; Id < Entries.size(); ++Id)
    if (isWritten(Id)) {
      Entries[Id].Position = NumWritten++;
      Nodes.add(Contexts::All[Id].Leaf);
    }
  Nodes.number();
}

int Snapshot::survey(const ExitingThread *Exiting) {
  os::PageMap Pages;
  if (Pages.openError() == EMFILE)
    return EMFILE;
  Tally &Sums = Taken.result();
  const bool HasIndex =
      knowsEveryBlock() && isExact() && Taken.index().isComplete();

  uint64_t LiveBytes = Sums.LiveHeapBytes + ThePeak.inherited();
  SawPages = HasIndex && Pages.openError() == 0;
  if (SawPages) {
    const uint64_t Resident = findPinnedBytes(Taken.index(), Pages, Sums);
    if (!Pages.hasGivenUp() && (Paused || ThePeak.inherited() == 0))
      LiveBytes = Resident;
  }
  // The scan comes later, since reading a page can make it resident.
  WasRead = TheHistory.Resident.take(LiveBytes, Pages, &Sums);
  Scanned =
      Paused && HasIndex && scanForLeaks(*Exiting, Taken.index(), Pages, Sums);
  return 0;
}

void Snapshot::nameThreads() {
  ByName =
      ByName.first(TheAccounts.namesAreExact() ? TheThreadNames.size() : 0);
  for (size_t Id = 0; Id < ByName.size(); ++Id)
    std::ranges::copy(TheThreadNames[Id], ByName[Id].Name);
}

static bool isPool(size_t Id) {
  return (Contexts::All[Id].Flags & raw::Context::Pool) != 0;
}

/// With one thread this only adds up the shares. With more, they were not taken
/// at quite the same moment, and the threads may have hidden a higher peak.
void Snapshot::settlePeak() {
  const uint64_t LiveHeapBytes = Taken.result().LiveHeapBytes;
  for (Tally::Entry &Each : Entries) {
    if (Each.BytesAtPeak == 0)
      continue;
    const Figures::Scalars Total = Each.figures().Total;
    HEAPPROF_ASSERT(Total.LeakedObjects <= Total.Objects);
    const auto Most =
        static_cast<int64_t>(std::min<uint64_t>(Total.Bytes, INT64_MAX));
    Each.BytesAtPeak = std::clamp<int64_t>(Each.BytesAtPeak, 0, Most);
    PeakBytes += Each.BytesAtPeak;
  }
  if (LiveHeapBytes <= PeakBytes)
    return;
  PeakBytes = LiveHeapBytes;
  for (size_t Id = 0; Id < Entries.size(); ++Id)
    Entries[Id].BytesAtPeak =
        isPool(Id)
            ? 0
            : static_cast<int64_t>(Entries[Id].figures().Total.LeakedBytes);
}

} // namespace heapprof::rt
