//===- Threads.h - Gives each thread a heap ---------------------*- C++ -*-===//
//
// A heap outlives its thread, since its blocks may, and goes to the next thread
// that needs one. So memory follows the most threads alive at once.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_THREADS_H
#define HEAPPROF_ALLOCATOR_THREADS_H

#include "allocator/slabs/Heap.h"
#include "allocator/slabs/Pool.h"

namespace heapprof::alloc {

INTERNAL extern constinit Pool ThePool;

/// Is never null. A thread without a heap has one that is always empty.
INTERNAL extern constinit thread_local Heap *OwnHeap;

/// To be called once, before any block is placed.
void watchForks();

/// Returns null if the calling thread can place no block now. \p Size is as for
/// Heap::allocate.
void *allocateInOwnHeap(uint8_t Hint, size_t Size);

/// Takes any block of the pool.
void deallocatePlaced(void *Block);

/// Gives the empty slabs of the pool and of the calling thread to the system.
void trimSlabs();

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_THREADS_H
