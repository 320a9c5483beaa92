//===- SlowPath.h - What the fast path leaves undone ------------*- C++ -*-===//
//
// Each function keeps the contract of its counterpart in Backend.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_SLOWPATH_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_SLOWPATH_H

#include "allocator/mimalloc/Thread.h"

namespace heapprof::alloc::mi {

void *allocateSlowly(Placement Hint, size_t Size, size_t Alignment,
                     bool Zeroed);
/// Accepts \p Block, the first from its segment, or tries again if it is null.
void *finishSlowly(void *Block, Placement Hint, size_t Size, bool Zeroed);
/// \p Block is not null.
void deallocateSlowly(void *Block);
/// For a block whose tag is unknown.
bool belongsToHost(const void *Block);
void trimThread();

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_SLOWPATH_H
