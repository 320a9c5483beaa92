//===- SlowPath.h - What the fast path leaves undone ------------*- C++ -*-===//
//
// A Flags parameter is that of mallocx. If it names an arena or a cache, the
// program has chosen the place, and no hint applies.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_SLOWPATH_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_SLOWPATH_H

#include "allocator/jemalloc/Slots.h"

#include <atomic>

namespace heapprof::alloc::je {

/// Requests for slots below this may go straight to jemalloc: at first none,
/// then the unhinted ones, or all of them if hints are off.
INTERNAL extern constinit std::atomic<Slot> NumPlainSlots;

inline bool isPlain(Slot Where) {
  return Where < NumPlainSlots.load(std::memory_order_acquire);
}

/// Whether malloc and its kin must be left to the host.
bool defersToHost();

// These always use jemalloc. On failure they return null, and set errno.
void *place(size_t Size, int Flags);
void *replace(void *Block, size_t Size, int Flags);

/// \p Block is in the arena of \p Where, which is not 0. Preserves errno.
void takeBack(void *Block, Slot Where);

// These defer to the host when they must.
void *allocateSlowly(size_t Size, size_t Alignment, bool Zeroed);
void *reallocateSlowly(void *Block, size_t Size);
void deallocateSlowly(void *Block);
void trimThread();

} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_SLOWPATH_H
