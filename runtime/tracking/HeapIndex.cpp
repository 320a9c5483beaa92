//===- HeapIndex.cpp - Where the objects of a census lie ------------------===//

#include "runtime/tracking/HeapIndex.h"

namespace heapprof::rt {

HeapIndex::Region *HeapIndex::findOrCreate(uintptr_t Address) {
  if (Region *Known = regionOf(Address)) [[likely]]
    return Known;
  auto *New = Failed || ++NumRegions > NumSlots / 2
                  ? nullptr
                  : static_cast<Region *>(os::mapPages(sizeof(Region)));
  if (!New) {
    Failed = true;
    return nullptr;
  }
  New->Begin = alignDown(Address, RegionSize);
  // If it loses the race for a slot, it stays in the list, empty.
  New->Older = Newest.exchange(New);
  for (size_t Slot = Address >> RegionShift;; ++Slot) {
    Region *Other = nullptr;
    if (Slots[Slot % NumSlots].compare_exchange_strong(Other, New))
      return New;
    if (Other->Begin == New->Begin)
      return Other;
  }
}

template <typename T> static void addTo(T &Sum, T Value) {
  if (os::isSingleThreaded())
    Sum += Value;
  else
    std::atomic_ref(Sum).fetch_add(Value, std::memory_order_relaxed);
}

void HeapIndex::add(const Object &Live) {
  for (const AddressRange Part : Parts(Live).Ends) {
    Region *Home = Part.size() != 0 ? findOrCreate(Part.Begin) : nullptr;
    if (!Home)
      continue;
    addTo<Page::Count>(Home->pageOf(Part.Begin).LiveBytes, Part.size());
    if (Part.Begin == Live.Address && !Home->Starts.test(Part.Begin))
      addTo(Home->Starts.wordOf(Part.Begin), Bitmap::bitOf(Part.Begin));
  }
}

void HeapIndex::release() {
  while (Region *Dead = Newest) {
    Newest = Dead->Older;
    os::unmapPages(Dead, sizeof(Region));
  }
}

} // namespace heapprof::rt
