//===- Pools.h - Objects that the program carves from its own arenas -*- C++
//-*-===//
//
// They may be of any size and alignment, and lie within heap blocks, so the
// object table cannot hold them. Each line of the address space has a list of
// those that begin in it instead. They have contexts of their own, and no part
// in the peak.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_POOLS_H
#define HEAPPROF_RUNTIME_TRACKING_POOLS_H

#include "runtime/platform/Unwinder.h"
#include "runtime/support/AddressMap.h"
#include "runtime/tracking/Thread.h"

#include <atomic>

namespace heapprof::rt {

class Pools {
public:
  static void allocated(Thread &Own, void *Begin, size_t Size,
                        const platform::Frame &Caller);
  static void freed(Thread &Own, void *Begin);

  static bool areInUse() { return InUse.load(std::memory_order_acquire); }
  /// Ends the objects within a heap block that has ended. Only within a
  /// World::Update.
  static void endWithin(Thread &Own, const Object &Block,
                        platform::Clock::Ticks Now);

  // The rest need the world to be stopped.

  template <typename Visitor> static void forEachLiveObject(Visitor Visit) {
    Map.forEachLeaf([&](const Leaf &Data, uintptr_t) {
      for (const std::atomic<Record *> &First : Data.Lines)
        for (const Record *Each = First; Each; Each = Each->Next)
          Visit(Each->Live);
    });
  }
  static void reset();

private:
  static constexpr size_t LineSize = 256;

  struct Record {
    Object Live;
    Record *Next;
  };
  struct Leaf {
    std::atomic<Record *> Lines[RegionSize / LineSize];
  };
  class Line;

  static void start();

  static inline std::atomic<bool> InUse;
  static inline AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_POOLS_H
