//===- SampleTable.cpp - The live objects of a sampled run ----------------===//

#include "runtime/tracking/SampleTable.h"

#include <algorithm>
#include <utility>

namespace heapprof::rt {

static constexpr auto Release = std::memory_order_release;

/// The sample after \p Each in the list of \p Page.
static Sample *nextOn(uintptr_t Page, const Sample &Each) {
  return Each.Record.Address >= Page ? Each.Lower.load() : nullptr;
}

std::atomic<Sample *> &SampleTable::linkTo(uintptr_t Address, uintptr_t Page) {
  std::atomic<Sample *> *Link = &Map.findOrCreate(Page).Highest[indexOf(Page)];
  for (Sample *Each = *Link;
       Each && Each->Record.Address > Address && Each->Record.Address >= Page;
       Each = *Link)
    Link = &Each->Lower;
  return *Link;
}

void SampleTable::updateMask(uintptr_t Page) {
  Leaf &Data = Map.findOrCreate(Page);
  unsigned Bits = 0;
  for (const Sample *Each = Data.Highest[indexOf(Page)]; Each;
       Each = nextOn(Page, *Each)) {
    const size_t First = std::max(Each->Record.Address, Page) - Page;
    const size_t Last = std::min(Each->End - Page, PageSize) - 1;
    Bits |= (2U << (Last / BytesPerBit)) - (1U << (First / BytesPerBit));
  }
  Data.Covered[indexOf(Page)].store(Bits, Release);
}

template <typename Function>
void SampleTable::changeEachPage(const Sample &Of, Function Change) {
  const uintptr_t Begin = Of.Record.Address;
  for (uintptr_t Page = alignDown(Begin, PageSize); Page < Of.End;
       Page += PageSize) {
    // Nobody else has a part in the pages between the first and the last.
    const bool MayBeShared = Page <= Begin || Of.End - Page < PageSize;
    if (MayBeShared)
      shardOf(Page).Guard.lock();
    Change(linkTo(Begin, Page), Page);
    updateMask(Page);
    if (MayBeShared)
      shardOf(Page).Guard.unlock();
  }
}

Sample &SampleTable::reserve(uintptr_t Address) {
  Shard &Own = shardOf(Address);
  const LockGuard Guard(Own.Guard);
  if (Own.Unused)
    return *std::exchange(Own.Unused, Own.Unused->NextUnused);
  Sample &New = *Own.Memory.allocate<Sample>();
  New.Older = Own.Newest;
  Own.Newest = &New;
  return New;
}

void SampleTable::insert(Sample &New) {
  const uintptr_t Address = New.Record.Address;
  Map.findOrCreate(Address).HasHadStart[indexOf(Address)].store(true, Release);
  changeEachPage(New, [&](std::atomic<Sample *> &Link, uintptr_t Page) {
    if (Page <= Address)
      New.Lower.store(Link, Release);
    Link.store(&New, Release);
  });
}

Sample *SampleTable::find(uintptr_t Address) {
  if (!mayCover(Address))
    return nullptr;
  const LockGuard Guard(shardOf(Address).Guard);
  Sample *Found = linkTo(Address, alignDown(Address, PageSize));
  return Found && Found->Record.Address == Address ? Found : nullptr;
}

void SampleTable::erase(Sample &Dead) {
  changeEachPage(Dead, [&](std::atomic<Sample *> &Link, uintptr_t Page) {
    // If it was freed behind our back, others may have taken its later pages.
    if (Link == &Dead)
      Link.store(nextOn(Page, Dead), Release);
    std::atomic<uint16_t> &Erasures = Map.find(Page)->Erasures[indexOf(Page)];
    Erasures.store(Erasures + 1, Release);
  });
  // A search that sees the sample changed must see the erasure; see `covering`.
  std::atomic_thread_fence(Release);
  Dead.Record.Account = 0;
  Shard &Own = shardOf(Dead.Record.Address);
  const LockGuard Guard(Own.Guard);
  Dead.NextUnused = std::exchange(Own.Unused, &Dead);
}

template <typename Predicate>
bool SampleTable::anyPageIn(AddressRange Range, Predicate Holds) const {
  for (uintptr_t Address = Range.Begin; Address < Range.End;) {
    const Leaf *Data = Map.find(Address);
    if (Data && Data->HasHadStart[indexOf(Address)] &&
        Holds(Data->Highest[indexOf(Address)].load()))
      return true;
    Address = alignUp(Address + 1, Data ? PageSize : RegionSize);
  }
  return false;
}

bool SampleTable::hasHadObjectsNear(AddressRange Range) const {
  return anyPageIn(Range, [](const Sample *) { return true; });
}

bool SampleTable::hasObjectIn(AddressRange Range) const {
  return anyPageIn(Range, [&](const Sample *Highest) {
    return Highest && Range.contains(Highest->Record.Address);
  });
}

void SampleTable::clear() {
  Map.clear();
  for (Shard &Part : Shards) {
    Part.Unused = nullptr;
    for (Sample *Each = Part.Newest; Each; Each = Each->Older) {
      Each->Record.Account = 0;
      Each->NextUnused = std::exchange(Part.Unused, Each);
    }
  }
}

void SampleTable::restartAfterFork() {
  // Each change to a page's list is one store, so it is never half changed.
  for (Shard &Part : Shards)
    if (Part.Guard.breakAfterFork()) {
      Part.Unused = nullptr;
      Part.Memory = {};
    }
  // The test spares the child a copy of most pages.
  forEach([](Sample &Each) {
    if (const SampleCounts Unused = Each.Seen.withoutAccesses();
        Each.Record.Account != 0 && Each.Seen != Unused)
      Each.Seen = Unused;
  });
}

} // namespace heapprof::rt
