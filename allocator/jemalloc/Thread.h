//===- Thread.h - A thread's caches, from first use to exit -----*- C++ -*-===//
//
// jemalloc serves a request from the cache that it is given, whatever arena it
// names. So a thread has an explicit cache per slot, for allocation and free.
//
// Such caches are slow to make and limited in number. A thread gets one only
// for a slot that it keeps using, and works without one, under the arena's
// locks, before that, when there are none left, and in its last destructors.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_THREAD_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_THREAD_H

#include "allocator/jemalloc/Slots.h"

#include <utility>

namespace heapprof::alloc::je {

/// What one thread knows about one slot. All zeros is the initial state.
struct SlotState {
  /// The most by which a thread's balance may stray before it is reported.
  static constexpr int32_t MaxBalance = 64 * KiB;

  /// The arena and the cache. 0 sends every call to the slow path.
  int FastFlags;
  /// Bytes allocated less bytes freed, since the last report.
  int32_t Balance;
  /// A free that takes the balance below this must be reported.
  int32_t Floor;
  /// One more than the index of the cache, or 0.
  uint16_t Cache;
  uint16_t UsesWithoutCache;
};

INTERNAL extern constinit thread_local SlotState SlotStates[NumSlots];

/// jemalloc's count of the bytes that this thread has freed, which tells the
/// size of a block without a call. Valid once any slot has fast flags.
INTERNAL extern constinit thread_local const uint64_t *FreedBytes;

/// Marks a stretch in which jemalloc may hold its control lock. What libc
/// allocates meanwhile, say to start a thread, must not lead to another
/// mallctl.
class ControlScope {
public:
  ControlScope() = default;
  ControlScope(const ControlScope &) = delete;
  ControlScope &operator=(const ControlScope &) = delete;
  ~ControlScope() { IsActive = WasActive; }

  bool isNested() const { return WasActive; }

private:
  static inline constinit thread_local bool IsActive = false;
  bool WasActive = std::exchange(IsActive, true);
};

namespace thread {

/// The flags for a block of \p Where, or 0 if jemalloc must choose for itself.
int flagsFor(Slot Where);

/// Adds \p Bytes to the thread's balance, and does what is then due. Preserves
/// errno.
void account(Slot Where, ptrdiff_t Bytes);

/// Empties the thread's caches, and reports its balances.
void flush();

/// A thread that the program binds to an arena of its own follows no hints:
/// that arena may hold special memory, or be due to be destroyed as a whole.
void noteBinding();

} // namespace thread
} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_THREAD_H
