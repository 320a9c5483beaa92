//===- CountingPolicy.h - How accesses are counted --------------*- C++ -*-===//
//
// The tracker tells one policy when objects begin and end, and asks it for
// their accesses. It does not know which mode the program was built in.
//
// This base class counts nothing, as `record` needs. The policies that do count
// are in runtime/counting/.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_COUNTINGPOLICY_H
#define HEAPPROF_RUNTIME_TRACKING_COUNTINGPOLICY_H

#include "runtime/os/Addresses.h"
#include "runtime/support/Arena.h"
#include "runtime/tracking/Object.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

struct Account;
class Tally;
class Thread;

// A policy that keeps more than a number of accesses defines these. The rest of
// the runtime only holds pointers to them, which begin as null.

/// What it has found out about a set of objects.
struct CountDetails;
/// What it keeps for one thread.
struct ThreadDetails;

class CountingPolicy {
public:
  // The process and its threads.

  virtual bool countsAccesses() const { return false; }
  /// If so, allocations cannot be sampled.
  virtual bool needsEveryObject() const { return false; }
  /// Whether two threads may have overwritten each other's counts.
  virtual bool mayHaveRaced() const { return false; }
  /// Whether some objects have gone uncounted, for want of address space.
  virtual bool hasRunOutOfRoom() const { return false; }
  /// Zeroes every count. The calling thread is the only one left.
  virtual void restartAfterFork() {}
  /// Each thread but the first calls these, around all of its own code.
  virtual void threadStarting() {}
  virtual void threadEnding() {}
  /// Forgets the objects that \p Details refer to.
  virtual void reset(ThreadDetails & /*Details*/) {}

  // Heap blocks. These are called within a World::Update.

  /// A block is about to begin or end at \p Address.
  virtual void prefetch(uintptr_t /*Address*/) {}
  /// Clears whatever was counted in the new block's place.
  virtual void begin(Thread & /*Own*/, AddressRange /*Block*/,
                     Account & /*Here*/) {}
  /// Returns the block's accesses.
  virtual uint64_t end(Thread & /*Own*/, const Object & /*Dead*/) { return 0; }
  /// May follow `end`, while no other object can have the block's addresses. It
  /// gives back the memory that a large block's counts take.
  virtual void release(const Object & /*Dead*/) {}
  /// Returns the accesses of a block that `realloc` may end or leave alone.
  virtual uint64_t beforeRealloc(Thread & /*Own*/, const Object & /*Old*/) {
    return 0;
  }
  /// The block has ended. \p New is its successor, and begins at 0 if there is
  /// none.
  virtual void afterRealloc(Thread & /*Own*/, const Object & /*Old*/,
                            AddressRange /*New*/) {}
  /// The program may now use \p Usable bytes of the block. Returns whether that
  /// changes which counts are the block's or, without any, where it ends.
  virtual bool extend(const Object &Live, size_t Usable) {
    return Usable > Live.Size;
  }

  // Pool objects, likewise.

  /// If so, a pool object takes its counts out of the block that it lies in. If
  /// not, its accesses stay with that block.
  virtual bool countsPoolObjects() const { return false; }
  virtual void beginInPool(Thread & /*Own*/, AddressRange /*Carved*/,
                           Account & /*Here*/) {}
  /// Returns the accesses of an object that has no other left within it.
  virtual uint64_t endInPool(Thread & /*Own*/, const Object & /*Dead*/) {
    return 0;
  }
  /// The same for one within which others live on.
  virtual uint64_t endAroundOthers(Thread & /*Own*/, const Object & /*Dead*/) {
    return 0;
  }

  // Dumps; see Census.h.

  /// Between these two, objects are read while other threads go on counting.
  virtual void beginCensus() {}
  virtual void endCensus() {}
  /// False only if `read` would find nothing for any object in \p Range.
  virtual bool isUsed(AddressRange /*Range*/) const { return false; }
  /// Returns the accesses of a live object, and adds its details to \p Sum.
  virtual uint64_t read(const Object & /*Live*/, Origin /*From*/,
                        CountDetails *& /*Sum*/, Arena & /*Memory*/) {
    return 0;
  }
  /// Adds the details that a stopped thread has not put in an account yet.
  virtual void addThread(const Thread & /*Stopped*/, Tally & /*Sums*/) {}
  virtual void add(CountDetails *& /*Sum*/, const CountDetails & /*More*/,
                   Arena & /*Memory*/) {}
  virtual void clear(CountDetails & /*Details*/) {}
  /// Turns the details of a complete tally into what the raw file stores.
  virtual void finish(Tally & /*Sums*/) {}

protected:
  ~CountingPolicy() = default;
};

/// Is set by Tracker::start.
inline constinit CountingPolicy *ThePolicy = nullptr;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_COUNTINGPOLICY_H
