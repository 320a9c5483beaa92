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

#include "runtime/stacks/Unwinder.h"
#include "runtime/support/CardTable.h"
#include "runtime/tracking/Thread.h"

#include <atomic>

namespace heapprof::rt {

class Pools {
public:
  static void allocated(Thread &Own, void *Begin, size_t Size,
                        const arch::Frame &Caller);
  static void freed(Thread &Own, void *Begin);

  static bool areInUse() { return InUse.load(std::memory_order_acquire); }
  /// The live object that begins first in \p Range.
  static std::optional<Object> firstIn(AddressRange Range);
  /// The same while no thread changes any pool object. It takes no lock.
  static std::optional<Object> firstFrozenIn(AddressRange Range);

  // These end the objects within a heap block. Only within a World::Update.

  /// The block is about to be freed.
  static void endWithin(Thread &Own, const Object &Block, os::Clock::Ticks Now);
  /// A realloc that began at \p Since has ended the block. Another thread may
  /// have been given its address by now, so no counts may be read.
  static void endAfterRealloc(Thread &Own, const Object &Block,
                              os::Clock::Ticks Since);

  /// No thread may change any pool object meanwhile.
  template <typename Visitor> static void forEachLiveObject(Visitor Visit) {
    Map.forEachLeaf([&](Leaf &Data, uintptr_t Region) {
      forEachLineIn({Region, Region + RegionSize}, [&](uintptr_t Address) {
        for (const Record *Each = Data.headOf(Address); Each; Each = Each->Next)
          Visit(Each->Live);
        return true;
      });
    });
  }

  /// The world must be stopped.
  static void reset();
  static void restartAfterFork();

private:
  static constexpr size_t LineSize = 256;

  struct Record {
    Object Live;
    std::atomic<Record *> Next;
  };
  struct Leaf {
    std::atomic<Record *> Lines[RegionSize / LineSize];

    std::atomic<Record *> &headOf(uintptr_t Address) {
      return Lines[Address % RegionSize / LineSize];
    }
  };
  class Line;

  struct Ending;

  /// Calls \p Visit with an address in each line of \p Range that has objects,
  /// for as long as it returns true.
  template <typename Visitor>
  static void forEachLineIn(AddressRange Range, Visitor Visit) {
    for (; (Range.Begin = Cards.next(Range)) != Range.End;
         Range.Begin = std::min(Range.End, alignUp(Range.Begin + 1, LineSize)))
      if (Map.find(Range.Begin)->headOf(Range.Begin) && !Visit(Range.Begin))
        return;
  }
  static std::optional<Object> firstInLine(uintptr_t Address,
                                           AddressRange Range);

  static void start();
  static void end(Thread &Own, const Ending &What);
  static void endAroundSurvivors(Thread &Own, const Ending &What);

  static inline std::atomic<bool> InUse;
  static inline AddressMap<Leaf> Map;
  /// Marks the cards on which an object may begin.
  static inline CardTable Cards;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_POOLS_H
