//===- Pools.h - Objects carved from the program's arenas -------*- C++ -*-===//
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
  /// The live object that begins first in \p Range.
  static std::optional<Object> firstIn(platform::AddressRange Range);

  // These end the objects within a heap block. Only within a World::Update.

  /// The block is about to be freed.
  static void endWithin(Thread &Own, const Object &Block,
                        platform::Clock::Ticks Now);
  /// A realloc that began at \p Since has ended the block. Another thread may
  /// have been given its address by now, so this is not for detail mode.
  static void endAfterRealloc(Thread &Own, const Object &Block,
                              platform::Clock::Ticks Since);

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

  struct Ending;

  static void start();
  static void end(Thread &Own, const Ending &What);
  static void endAroundSurvivors(Thread &Own, const Ending &What);

  static inline std::atomic<bool> InUse;
  static inline AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_POOLS_H
