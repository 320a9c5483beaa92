//===- FreeLists.h - Takes a small block without a call ---------*- C++ -*-===//
//
// The jump into libmimalloc alone slows an interpreter by several percent, and
// all that mimalloc usually does there is unlink the head of a list. So we do
// that ourselves. It needs two private layouts, which are used only after the
// loaded library has been seen to have them.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_FREELISTS_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_FREELISTS_H

#include "allocator/Support.h"

#include <mimalloc.h>

namespace heapprof::alloc::mi {

/// The start of mimalloc's record of a page.
struct FreeList {
  struct Block {
    Block *Next;
  };

  uint64_t Unrelated[2];
  /// Null if mimalloc has to find more blocks.
  Block *Head;
  uint32_t BlocksInUse;

  /// The list that \p Heap serves \p Size from, up to maxListedSize(). Only the
  /// heap's thread may use it, and only until its next call of mimalloc.
  static FreeList &of(mi_heap_t *Heap, size_t Size) {
    // One pointer precedes the heap's table, which has an entry per word.
    return *reinterpret_cast<FreeList **>(
        Heap)[1 + (Size + sizeof(void *) - 1) / sizeof(void *)];
  }

  void *take() {
    Block *Taken = Head;
    Head = Taken->Next;
    ++BlocksInUse;
    return Taken;
  }
};

/// Tries the layouts on the calling thread's heap. Returns 0 if they do not
/// hold: in another version of mimalloc, or in a debug or secure build of it.
size_t maxListedSize();

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_FREELISTS_H
