//===- FastPath.h - The jemalloc back end -----------------------*- C++ -*-===//
//
// An unhinted request goes straight to jemalloc. A hinted one goes to the arena
// of its slot (Slots.h) through the thread's cache for that slot (Thread.h),
// and free finds the slot again by address (Extents.h).
//
// A program may pass a block of malloc to sdallocx, so every block keeps the
// size class that jemalloc would give it. Include Backend.h, not this file.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_FASTPATH_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_FASTPATH_H

#include "allocator/Host.h"
#include "allocator/jemalloc/Extents.h"
#include "allocator/jemalloc/SlowPath.h"
#include "allocator/jemalloc/Thread.h"

#include <bit>

namespace heapprof::alloc::je {

inline Slot currentSlot() { return SmallSlots[currentHint().bits()]; }

/// What nallocx would say, without the call. Only the balances depend on it.
constexpr size_t sizeClassOf(size_t Size) {
  if (Size <= MinAlignment / 2)
    return MinAlignment / 2;
  return alignUp(Size, std::max(MinAlignment, std::bit_floor(Size - 1) / 4));
}

template <bool Zeroed>
[[gnu::noinline]] void *allocateIn(Slot Where, size_t Size) {
  SlotState &Own = SlotStates[Where];
  if (Own.FastFlags && Size - 1 < MaxSmallSize &&
      Own.Balance < SlotState::MaxBalance) [[likely]]
    if (void *Block = Real.Mallocx(
            Size, Own.FastFlags | (Zeroed ? MALLOCX_ZERO : 0))) [[likely]] {
      Own.Balance += static_cast<int32_t>(sizeClassOf(Size));
      return Block;
    }
  return allocateSlowly(Size, /*Alignment=*/1, Zeroed);
}

[[gnu::noinline]] inline void deallocateIn(Slot Where, void *Block) {
  SlotState &Own = SlotStates[Where];
  if (!Own.FastFlags) [[unlikely]] {
    takeBack(Block, Where);
    return;
  }
  const uint64_t Before = *FreedBytes;
  Real.Dallocx(Block, Own.FastFlags);
  const auto Size = static_cast<ptrdiff_t>(*FreedBytes - Before);
  if (Own.Balance - Size >= Own.Floor) [[likely]]
    Own.Balance -= static_cast<int32_t>(Size);
  else
    thread::account(Where, -Size);
}

} // namespace heapprof::alloc::je

namespace heapprof::alloc::backend {

inline void *allocate(size_t Size) {
  const je::Slot Where = je::currentSlot();
  return je::isPlain(Where) ? je::Real.Malloc(Size)
                            : je::allocateIn</*Zeroed=*/false>(Where, Size);
}

inline void *allocateZeroed(size_t Size) {
  const je::Slot Where = je::currentSlot();
  return je::isPlain(Where) ? je::Real.Calloc(1, Size)
                            : je::allocateIn</*Zeroed=*/true>(Where, Size);
}

inline void *allocateAligned(size_t Size, size_t Alignment) {
  return je::allocateSlowly(Size, Alignment, /*Zeroed=*/false);
}

inline void deallocate(void *Block) {
  if (const je::Slot Where = je::slotOf(Block))
    je::deallocateIn(Where, Block);
  else if (je::isPlain(0)) [[likely]]
    je::Real.Free(Block);
  else
    je::deallocateSlowly(Block);
}

inline size_t usableSize(void *Block) {
  return je::isPlain(0) || !je::defersToHost() ? je::Real.Sallocx(Block, 0)
                                               : host::usableSize(Block);
}

inline void *reallocate(void *Block, size_t Size) {
  if (!je::isPlain(je::currentSlot()) || je::slotOf(Block) != 0)
    return je::reallocateSlowly(Block, Size);
  void *New = je::Real.Realloc(Block, Size);
  return New ? New : outOfMemory();
}

inline void trim() { je::trimThread(); }

} // namespace heapprof::alloc::backend

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_FASTPATH_H
