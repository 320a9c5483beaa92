//===- Pinning.cpp - Who keeps pages from being given back ----------------===//

#include "runtime/survey/Pinning.h"

#include "runtime/tracking/Tracker.h"

namespace heapprof::rt {

/// Shares are added up in fixed point, as most are a fraction of a byte.
constexpr unsigned FractionBits = 20;

namespace {
/// What the objects on one page have in common.
struct PageShares {
  uintptr_t Begin = UINTPTR_MAX;
  bool IsResident = false;
  /// What each live byte pins.
  uint64_t PerByte = 0;

  void moveTo(uintptr_t Address, const HeapIndex &Index, os::PageMap &Pages) {
    Begin = alignDown(Address, os::pageSize());
    HeapIndex::Region *Home = Index.regionOf(Address);
    const size_t Live = Home ? Home->pageOf(Address).LiveBytes : 0;
    IsResident = Pages.isResident(Address);
    PerByte = Live == 0 || Live >= os::pageSize() || !IsResident
                  ? 0
                  : ((os::pageSize() - Live) << FractionBits) / Live;
  }
};
} // namespace

/// Other threads may be changing the record. If it reads the same twice, it is
/// whole; docs/internals/ordering.md says what that relies on.
[[gnu::always_inline]] static inline std::optional<Object>
wholeObjectAt(uintptr_t Address) {
  const std::optional<Object> Live = TheTracker.objects().find(Address);
  if (!Live || os::isSingleThreaded())
    return Live;
  std::atomic_thread_fence(std::memory_order_acquire);
  return Live->Account != 0 && Live == TheTracker.objects().find(Address)
             ? Live
             : std::nullopt;
}

uint64_t findPinnedBytes(const HeapIndex &Index, os::PageMap &Pages,
                         Tally &Sums) {
  uint64_t ResidentBytes = 0;
  PageShares Page;
  const auto AddPart = [&](AddressRange Part, const Object &Live) {
    if (alignDown(Part.Begin, os::pageSize()) != Page.Begin)
      Page.moveTo(Part.Begin, Index, Pages);
    ResidentBytes += Page.IsResident ? std::min(Part.size(), Live.Size) : 0;
    return Page.PerByte * Part.size();
  };
  Index.forEachStart([&](HeapIndex::Region &, uintptr_t Address) {
    const std::optional<Object> Live = wholeObjectAt(Address);
    if (!Live)
      return;
    const HeapIndex::Parts Parts(*Live);
    uint64_t Pinned = AddPart(Parts.Ends[0], *Live);
    if (Parts.Middle.size() != 0)
      ResidentBytes += Pages.residentBytesIn(Parts.Middle);
    if (Parts.Ends[1].size() != 0)
      Pinned += AddPart(Parts.Ends[1], *Live);
    if (Tally::ContextTotals *Sum = Sums.totalsOf(Live->Account);
        Sum && Sum->All.Total.LeakedObjects != 0)
      Sum->PinnedBytes += Pinned;
  });
  for (const Tally::Entry &Each : Sums.Entries)
    if (Tally::ContextTotals *Sum = Each.Totals)
      Sum->PinnedBytes =
          (Sum->PinnedBytes + (1U << (FractionBits - 1))) >> FractionBits;
  return ResidentBytes;
}

} // namespace heapprof::rt
