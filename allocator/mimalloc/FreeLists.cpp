//===- FreeLists.cpp - Checks the layouts that we rely on -----------------===//

#include "allocator/mimalloc/FreeLists.h"

#include "allocator/mimalloc/Segments.h"

namespace heapprof::alloc::mi {

/// Whether an allocation does to the list what FreeList::take would. Padding
/// shows in the list that is chosen, and encoded links in the new head.
static bool behavesLikeTake(mi_heap_t *Heap, size_t Size) {
  const FreeList &List = FreeList::of(Heap, Size);
  if (!List.Head)
    return false;
  FreeList Expected = List;
  const void *Predicted = Expected.take();
  void *Block = mi_heap_malloc(Heap, Size);
  const bool Matches = Block == Predicted && List.Head == Expected.Head &&
                       List.BlocksInUse == Expected.BlocksInUse;
  mi_free(Block);
  return Matches;
}

size_t maxListedSize() {
  if (mi_version() != StudiedVersion)
    return 0;
  mi_heap_t *Heap = mi_heap_get_backing();
  // Each try first fills the list, which its own block may have emptied again.
  for (unsigned Try = 0; Try != 2; ++Try) {
    void *Filler = mi_heap_malloc(Heap, MinAlignment);
    const bool Matches = behavesLikeTake(Heap, MinAlignment);
    mi_free(Filler);
    if (Matches)
      return MI_SMALL_SIZE_MAX;
  }
  return 0;
}

} // namespace heapprof::alloc::mi
