//===- Routing.h - Places a block, or passes the call on --------*- C++ -*-===//
//
// A small block with a hint goes into a slab. All else goes to the backing
// allocator, and so does what the slabs have no room for.
//
// These may be called from any thread, before any constructor has run and after
// all destructors have. Those that allocate return null on failure.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_ROUTING_H
#define HEAPPROF_ALLOCATOR_ROUTING_H

#include "allocator/HintWord.h"
#include "allocator/Threads.h"

#include <atomic>
#include <cstddef>

namespace heapprof::alloc {

void *allocateSlowly(size_t Size);
void deallocateSlowly(void *Block);

/// What the fast paths read. As it begins, it sends every call down a slow
/// path, and it stays so with HEAPPROF_HINTS=stats. Any mixture of old and new
/// values works, so they are read without ordering.
struct alignas(64) Routes {
  std::atomic<size_t> PlacedBelow = 0;
  /// One less than the step between the sizes of placed blocks.
  std::atomic<size_t> SizeMask = MinAlignment - 1;
  std::atomic<void *(*)(size_t)> AllocateOther = allocateSlowly;
  std::atomic<void (*)(void *)> DeallocateOther = deallocateSlowly;

  size_t placedSize(size_t Size) const {
    const size_t Mask = SizeMask.load(std::memory_order_relaxed);
    return (Size + Mask) & ~Mask;
  }
};
INTERNAL extern constinit Routes TheRoutes;

[[gnu::always_inline]] inline void *allocate(size_t Size) {
  const Placement Hint = currentHint();
  if (!Hint.isHint() ||
      Size >= TheRoutes.PlacedBelow.load(std::memory_order_relaxed))
    return TheRoutes.AllocateOther.load(std::memory_order_relaxed)(Size);
  if (void *Block = OwnHeap->tryToAllocate(
          Hint.bits(), TheRoutes.placedSize(Size))) [[likely]]
    return Block;
  return allocateSlowly(Size);
}

/// Accepts null.
[[gnu::always_inline]] inline void deallocate(void *Block) {
  if (!ThePool.contains(Block))
    TheRoutes.DeallocateOther.load(std::memory_order_relaxed)(Block);
  else if (Slab &Home = ThePool.slabOf(Block);
           Home.Owner != OwnHeap || !Heap::tryToDeallocateOwn(Home, Block))
      [[unlikely]]
    deallocatePlaced(Block);
}

void *allocateZeroed(size_t Size);
/// \p Alignment is a power of two.
void *allocateAligned(size_t Size, size_t Alignment);
/// \p Block is not null and \p Size is not 0. A block that moves follows the
/// current hint, or keeps its own if there is none.
void *reallocate(void *Block, size_t Size);
/// \p Block is not null.
size_t usableSize(void *Block);
void trim();

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_ROUTING_H
