//===- ObjectTable.cpp - The live objects ---------------------------------===//

#include "runtime/tracking/ObjectTable.h"

#include <span>
#include <utility>

namespace heapprof::rt {

void ObjectTable::allowDenseObjects() {
  if (DenseBelow != 0)
    return;
  for (AddressMap<Leaf> &Map : std::span(Maps).subspan(1))
    Map.start();
  DenseBelow = BytesPerRecord - MinAlignment + 1;
}

void ObjectTable::clear() {
  for (AddressMap<Leaf> &Map : Maps)
    Map.clear();
}

void ObjectTable::stopForTesting() {
  for (AddressMap<Leaf> &Map : Maps)
    Map.stopForTesting();
  DenseBelow = 0;
}

void ObjectTable::restartAfterFork() {
  for (const AddressMap<Leaf> &Map : Maps)
    Map.forEachLeaf([](Leaf &Data, uintptr_t) {
      for (size_t Index = 0; Index < PagesPerLeaf; ++Index)
        if (Data.Reach[Index] != 0)
          Data.OldReach[Index] = std::max(Data.OldReach[Index],
                                          std::exchange(Data.Reach[Index], 0));
    });
}

template <typename Predicate>
bool ObjectTable::anyPageIn(AddressRange Range, Predicate Holds) const {
  for (const AddressMap<Leaf> &Map :
       std::span(Maps).first(allowsDenseObjects() ? std::size(Maps) : 1))
    for (uintptr_t Address = Range.Begin; Address < Range.End;) {
      Leaf *Data = Map.find(Address);
      const size_t Index = indexOf(Address) / RecordsPerPage;
      if (Data && (Data->reach(Index) | Data->OldReach[Index]) != 0 &&
          Holds(Page(*Data, Address)))
        return true;
      Address = alignUp(Address + 1, Data ? BytesPerPage : RegionSize);
    }
  return false;
}

bool ObjectTable::hasHadObjectsNear(AddressRange Range) const {
  return anyPageIn(Range, [](const Page &) { return true; });
}

bool ObjectTable::hasObjectIn(AddressRange Range) const {
  return anyPageIn(Range, [&](const Page &Records) {
    bool Found = false;
    Records.forEachObject(
        [&](const Object &Live) { Found |= Range.contains(Live.Address); });
    return Found;
  });
}

void ObjectTable::Page::extendReach(size_t Size) const {
  const std::atomic_ref Reach(Data.Reach[Index]);
  uint8_t Old = Reach.load(std::memory_order_relaxed);
  while (Old < reachOf(Size) &&
         !Reach.compare_exchange_weak(Old, reachOf(Size))) {
  }
  if (Old != 0)
    return;
  arch::touch(Data.Records[Index * RecordsPerPage].Owner);
  arch::touch(Data.Records[((Index + 1) * RecordsPerPage) - 1].Owner);
}

} // namespace heapprof::rt
