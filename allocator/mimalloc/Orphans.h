//===- Orphans.h - Data that outlives its thread ----------------*- C++ -*-===//
//
// No thread watches the pages that an exiting thread leaves behind, and
// mimalloc looks at them only when someone needs more memory. So the objects
// left are counted per class, any thread's frees in that class count against
// them, and the pages are collected as the count falls.
//
// The count is an estimate, and races add to its error. It decides only when to
// collect, which is safe at any time.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_ORPHANS_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_ORPHANS_H

#include <cstddef>
#include <mimalloc.h>

namespace heapprof::alloc::mi::orphans {

/// Leaves a block of each small size that \p Heap has used, in place of those
/// that the previous thread left, so that the next thread adopts warm pages.
/// Empty ones would be decommitted as soon as another class looked at them.
void anchorPages(unsigned Class, mi_heap_t *Heap);

void add(unsigned Class, size_t Objects, size_t Bytes);

/// Returns how many orphans are thought to remain.
size_t noteFrees(unsigned Class, size_t Frees);

} // namespace heapprof::alloc::mi::orphans

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_ORPHANS_H
