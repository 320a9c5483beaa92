//===- FastPath.h - The mimalloc back end -----------------------*- C++ -*-===//
//
// Each thread has a mimalloc heap per placement (ClassHeaps.h), in arenas that
// belong to the placement's class (Arenas.h). The usual call spends a little of
// the thread's budget (Thread.h), looks up a segment's tag (Segments.h) and
// takes a block from mimalloc (FreeLists.h). Include Backend.h, not this file.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_FASTPATH_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_FASTPATH_H

#include "allocator/Host.h"
#include "allocator/mimalloc/FreeLists.h"
#include "allocator/mimalloc/SlowPath.h"

#include <cstring>

namespace heapprof::alloc::mi {

/// \p Size is at least MinAlignment, and has been charged to the budget.
template <bool Zeroed>
[[gnu::noinline]] void *callMimalloc(Placement Hint, size_t Size,
                                     mi_heap_t *Heap) {
  void *Block =
      Zeroed ? mi_heap_zalloc(Heap, Size) : mi_heap_malloc(Heap, Size);
  if (tagOf(Block) == UnknownTag) [[unlikely]]
    return finishSlowly(Block, Hint, Size, Zeroed);
  return Block;
}

template <bool Zeroed>
[[gnu::always_inline]] inline void *allocate(Placement Hint, size_t Size) {
  // mimalloc aligns smaller blocks to 8 bytes only.
  const size_t Padded = std::max(Size, MinAlignment);
  Budget &Own = *FastBudget;
  uint32_t &Bytes = Own.Bytes[Hint.bits()];
  if (Padded >= Bytes) [[unlikely]]
    return allocateSlowly(Hint, Size, MinAlignment, Zeroed);
  Bytes -= Padded;

  mi_heap_t *Heap = Own.Heaps[Hint.bits()];
  if (!Zeroed && Padded <= Own.MaxListedSize) [[likely]]
    if (FreeList &List = FreeList::of(Heap, Padded);
        tagOf(List.Head) != UnknownTag) [[likely]]
      return List.take();
  return callMimalloc<Zeroed>(Hint, Padded, Heap);
}

inline bool isForeign(const void *Block) {
  return tagOf(Block) == UnknownTag && belongsToHost(Block);
}

} // namespace heapprof::alloc::mi

namespace heapprof::alloc::backend {

inline void *allocate(size_t Size) {
  return mi::allocate</*Zeroed=*/false>(currentHint(), Size);
}

inline void *allocateZeroed(size_t Size) {
  return mi::allocate</*Zeroed=*/true>(currentHint(), Size);
}

inline void *allocateAligned(size_t Size, size_t Alignment) {
  return mi::allocateSlowly(currentHint(), Size, Alignment, /*Zeroed=*/false);
}

inline void deallocate(void *Block) {
  // One test finds null, and large blocks, which are too few to be counted.
  if (addressOf(Block) % mi::SliceSize == 0) [[unlikely]] {
    if (Block)
      mi::deallocateSlowly(Block);
    return;
  }
  uint32_t &Frees = mi::FastBudget->Frees[mi::tagOf(Block)];
  if (Frees == 0) [[unlikely]] {
    mi::deallocateSlowly(Block);
    return;
  }
  --Frees;
  mi_free(Block);
}

inline size_t usableSize(void *Block) {
  return mi::isForeign(Block) ? host::usableSize(Block) : mi_usable_size(Block);
}

inline void *reallocate(void *Block, size_t Size) {
  if (mi::isForeign(Block)) [[unlikely]]
    return host::reallocate(Block, Size);
  const size_t Usable = mi_usable_size(Block);
  if (Size <= Usable && std::max(Size, MinAlignment) >= Usable / 2)
    return Block;

  Placement Hint = currentHint();
  if (!Hint.isHint() && mi::tagOf(Block) > mi::tagOfClass(0))
    Hint = placementOf(mi::classOfTag(mi::tagOf(Block)));
  void *New = mi::allocate</*Zeroed=*/false>(Hint, Size);
  if (!New) [[unlikely]]
    return Size <= Usable ? Block : nullptr;
  std::memcpy(New, Block, std::min(Size, Usable));
  deallocate(Block);
  return New;
}

inline void trim() { mi::trimThread(); }

} // namespace heapprof::alloc::backend

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_FASTPATH_H
