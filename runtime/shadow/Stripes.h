//===- Stripes.h - Which threads share counters -----------------*- C++ -*-===//
//
// A thread has a stripe to itself while there are enough to go round. It then
// loses no counts, and its updates never take a cache line from another thread.
// Stripes are mapped as threads need them and stay mapped, since they hold
// counts. Their number is bounded by the address space, and by the cost of
// summing them all when an object is freed.
//
// The preloaded runtime needs stripes only once it meets an instrumented
// library, and cannot then make other threads change their stripe. So it gives
// each thread a stripe from the start, and only maps them later.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_STRIPES_H
#define HEAPPROF_RUNTIME_SHADOW_STRIPES_H

#include "format/Detail.h"
#include "format/Shadow.h"
#include "runtime/arch/Arch.h"
#include "runtime/os/Addresses.h"
#include "runtime/support/Flavor.h"
#include "runtime/support/Lock.h"

#include <atomic>

namespace heapprof::rt {

using DetailTables = detail::Tables<arch::MaxAddressBits>;

class Stripes {
public:
  static constexpr unsigned MaxStripes = 6;

  /// Gives the calling thread the first stripe. Needs no relocation, no
  /// thread-local storage and no libc.
  void start();

  // The preloaded runtime calls these instead; see StripePlan.cpp.

  /// Chooses the stripes' addresses. There must be one thread. Until they are
  /// mapped, threads may only join and leave, and fork.
  void plan();
  /// Returns null, or else why it cannot be done.
  const char *mapPlanned();

  /// Unmaps the stripes. No thread may count in them any more.
  void stopForTesting();

  /// Maps up to \p Count stripes now, and lets threads join no others.
  /// Returns how many. Any later stripe that is in use counts as shared.
  unsigned reserveAll(unsigned Count);

  /// Moves a new thread from its creator's stripe to the least used one.
  void join();
  /// The calling thread is ending. It may still count, but not for long.
  void leave();
  /// Zeroes every counter, and leaves the calling thread as the only user.
  void restartAfterFork();

  unsigned size() const { return NumStripes.load(std::memory_order_acquire); }
  /// The caller must have learnt of the stripe by an acquire, such as that of
  /// size() or of a card's marks.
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
  /// The extra page lets a vector be loaded from any counter.
  static size_t stripeSize() {
    return (os::addressSpaceSize() / shadow::GranuleSize *
            sizeof(shadow::Counter)) +
           arch::MaxPageSize;
  }

  /// Below its counters, a stripe has the tables of detail mode and its index,
  /// and below those a margin for stray lookups.
  static constexpr size_t TablesSize =
      alignUp((2 * DetailTables::Size) + 8, arch::MaxPageSize);
  static constexpr size_t CountersOffset = detail::MaxLookup + TablesSize;

  static size_t mappingSize() { return CountersOffset + stripeSize(); }
  /// From a stripe's counters to its index, which is below its detail tables.
  static constexpr int64_t IndexOffset = (-2 * DetailTables::Size) - 8;

  /// Like own, but it needs no mapping. It is MaxStripes for a thread that has
  /// none of the stripes.
  unsigned ownByAddress() const;
  unsigned current() const { return IsPreloaded ? ownByAddress() : own(); }
  bool isMapped() const { return !IsPreloaded || PlanIsMapped; }
  static void prepare(shadow::Counter *New, unsigned Index);
  void joinLeastUsed();
  void noteUsersPastLimit();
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

  /// In the preloaded runtime, it guards these two and the adding of stripes.
  Lock PlanLock;
  bool PlanIsMapped = false;
  /// One more than there are stripes, to leave room for detail mode.
  char *Planned[MaxStripes + 1] = {};
};

inline constinit Stripes TheStripes;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_STRIPES_H
