//===- Stripes.h - Which threads share counters -----------------*- C++ -*-===//
//
// A thread has a stripe to itself while there are enough to go round. It then
// loses no counts, and its updates never take a cache line from another thread.
// Stripes are mapped as threads need them and stay mapped, since they hold
// counts. Their number is bounded by the address space, and by the cost of
// summing them all when an object is freed.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_STRIPES_H
#define HEAPPROF_RUNTIME_SHADOW_STRIPES_H

#include "format/Detail.h"
#include "format/Shadow.h"
#include "runtime/arch/Arch.h"

#include <atomic>

namespace heapprof::rt {

class Stripes {
public:
  static constexpr unsigned MaxStripes = 6;

  /// Gives the calling thread the first stripe. Needs no relocation, no
  /// thread-local storage and no libc.
  static void start();

  /// Maps up to \p Count stripes now, and allows no others. Returns how many.
  static unsigned reserveAll(unsigned Count);

  /// Moves a new thread from its creator's stripe to the least used one.
  static void join();
  /// The calling thread is ending. It may still count, but not for long.
  static void leave();
  /// Zeroes every counter, and leaves the calling thread as the only user.
  static void restartAfterFork();

  static unsigned size() { return NumStripes.load(std::memory_order_acquire); }
  static shadow::Counter *counters(unsigned Index) {
    return Counters[Index].load(std::memory_order_relaxed);
  }

  /// Whether two threads have ever had the same stripe, or detail mode is on.
  static bool needSlowUpdates() {
    return NeedSlowUpdates.load(std::memory_order_relaxed);
  }

  /// The index of the stripe that the calling thread counts in. Each stripe
  /// holds its own, so this is right for a thread that has not joined one too.
  static unsigned own() { return arch::wordOfStripe(IndexOffset); }
  static bool ownIsShared() {
    return Users[own()].load(std::memory_order_relaxed) > 1;
  }

  /// Some code has made an update that is not atomic.
  static void notePlainUpdate() {
    if (!HadPlainUpdates.load(std::memory_order_relaxed))
      HadPlainUpdates = true;
  }
  /// Whether two threads may have raced to update a counter.
  static bool mayHaveRaced() { return WasShared && HadPlainUpdates; }

  /// A thread that finds its stripe unshared may be joined in mid-update. This
  /// makes ownIsShared true for good.
  static void forceAtomicUpdates() {
    if (ExtraUsers.load(std::memory_order_relaxed) == 0)
      addExtraUsers();
  }

private:
  /// From a stripe's counters to its index, which is below its detail tables.
  static constexpr int64_t IndexOffset = (-2 * detail::TableSize) - 8;

  static void addExtraUsers();
  static bool reserve(unsigned Index);
  static bool tryToAdd(unsigned Index);

  static inline std::atomic<unsigned> Limit = MaxStripes;
  static inline std::atomic<unsigned> NumStripes;
  static inline std::atomic<shadow::Counter *> Counters[MaxStripes];
  static inline std::atomic<unsigned> Users[MaxStripes];
  /// forceAtomicUpdates adds this many to each of Users, so that every stripe
  /// seems shared. It is 0 until then.
  static inline std::atomic<unsigned> ExtraUsers;
  static inline std::atomic<bool> NeedSlowUpdates;
  static inline std::atomic<bool> WasShared;
  static inline std::atomic<bool> HadPlainUpdates;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_STRIPES_H
