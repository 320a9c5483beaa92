//===- LateCounting.cpp - Starts to count in a running program ------------===//
//
// No instrumented code has run yet, or none with detail. So the new counters
// are all 0, which is right for the objects that exist already.
//
//===----------------------------------------------------------------------===//

#include "runtime/counting/ByteCounting.h"
#include "runtime/counting/Policies.h"
#include "runtime/tracking/Pools.h"

#include <unistd.h>

namespace heapprof::rt {

/// Does for the objects so far what ByteCounting does as each one begins or
/// ends.
static void catchUpOnDetail() {
  const auto Cover = [](const Object &Live) {
    Planes::cover(Live.Address, Live.Size);
  };
  Thread::forEach([&](Thread &Each) {
    if (Each.Deferred)
      Cover(*Each.Deferred);
    if (Each.Reallocating) {
      Cover(Each.Reallocating->Record);
      orNew(Each.Details, Each.Memory).Reallocating.Totals.PlainAccesses =
          Each.Reallocating->Accesses;
    }
  });
  TheTracker.objects().forEachPage(
      [&](const ObjectTable::Page &Records) { Records.forEachObject(Cover); });
  // A thread that waits for the world has yet to add its new block, and will do
  // so as the old policy did. The block is near the break or near the
  // libraries.
  Planes::cover(reinterpret_cast<uintptr_t>(sbrk(0)), 0);
  Planes::cover(reinterpret_cast<uintptr_t>(&TheTracker), 0);
  Pools::forEachLiveObject(
      [](const Object &Live) { ByteCounts::park(Live.Address, Live.Size); });

  static constinit Arena Memory;
  TheAccounts.forEach([](Account &Each) {
    if (const uint64_t Accesses = Each.figures().Total.Accesses)
      orNew(Each.Details, Memory).Totals.PlainAccesses = Accesses;
  });
}

void reserveForLateCounting() {
  if (!TheStripes.mapPlanned())
    Planes::reserve();
}

const char *startLateCounting(bool Detail) {
  if (Detail && Sampler::isActive())
    return "detail mode needs every object; record without --sample-bytes";
  if (Detail && !Planes::canFit())
    return "this kernel has too few address bits for detail mode; build the "
           "library with plain -fheap-profile";
  if (const char *Obstacle = TheStripes.mapPlanned())
    return Obstacle;
  if (Detail && !Planes::areActive()) {
    if (!Planes::reserve())
      return "the address space has no room left for detail mode; set "
             "HEAPPROF_OPTIONS=reserve_counters=1";
    startByteCounting();
    catchUpOnDetail();
  } else if (!ThePolicy->countsAccesses()) {
    startGranuleCounting();
  }
  return nullptr;
}

} // namespace heapprof::rt
