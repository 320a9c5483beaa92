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
  void start();

  /// Unmaps the stripes. No thread may count in them any more.
  void stopForTesting();

  /// Maps up to \p Count stripes now, and allows no others. Returns how many.
  unsigned reserveAll(unsigned Count);

  /// Moves a new thread from its creator's stripe to the least used one.
  void join();
  /// The calling thread is ending. It may still count, but not for long.
  void leave();
  /// Zeroes every counter, and leaves the calling thread as the only user.
  void restartAfterFork();

  unsigned size() const { return NumStripes.load(std::memory_order_acquire); }
  shadow::Counter *counters(unsigned Index) const {
    return Counters[Index].load(std::memory_order_relaxed);
  }

  /// For a mode in which libc's calls do not simply count in a stripe.
  void requireSlowUpdates() { NeedSlowUpdates = true; }
  /// Whether that was called, or two threads have ever had the same stripe.
  bool needSlowUpdates() const {
    return NeedSlowUpdates.load(std::memory_order_relaxed);
  }

  /// The index of the stripe that the calling thread counts in. Each stripe
  /// holds its own, so this is right for a thread that has not joined one too.
  static unsigned own() { return arch::wordOfStripe(IndexOffset); }
  bool ownIsShared() const {
    return Users[own()].load(std::memory_order_relaxed) > 1;
  }

  /// Some code has made an update that is not atomic.
  void notePlainUpdate() {
    if (!HadPlainUpdates.load(std::memory_order_relaxed))
      HadPlainUpdates = true;
  }
  /// Whether two threads may have raced to update a counter.
  bool mayHaveRaced() const { return WasShared && HadPlainUpdates; }

  /// A thread that finds its stripe unshared may be joined in mid-update. This
  /// makes ownIsShared true for good.
  void forceAtomicUpdates() {
    if (ExtraUsers.load(std::memory_order_relaxed) == 0)
      addExtraUsers();
  }

private:
  /// From a stripe's counters to its index, which is below its detail tables.
  static constexpr int64_t IndexOffset = (-2 * detail::TableSize) - 8;

  void addExtraUsers();
  bool reserve(unsigned Index);
  bool tryToAdd(unsigned Index);

  std::atomic<unsigned> Limit = MaxStripes;
  std::atomic<unsigned> NumStripes;
  std::atomic<shadow::Counter *> Counters[MaxStripes] = {};
  std::atomic<unsigned> Users[MaxStripes] = {};
  /// forceAtomicUpdates adds this many to each of Users, so that every stripe
  /// seems shared. It is 0 until then.
  std::atomic<unsigned> ExtraUsers;
  std::atomic<bool> NeedSlowUpdates;
  std::atomic<bool> WasShared;
  std::atomic<bool> HadPlainUpdates;
};

inline constinit Stripes TheStripes;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_STRIPES_H
