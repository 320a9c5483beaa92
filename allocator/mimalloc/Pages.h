//===- Pages.h - Advice to the kernel about a thread's pages ----*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_PAGES_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_PAGES_H

#include <mimalloc.h>
#include <span>

namespace heapprof::alloc::mi {

/// Calls \p Visit with each page of \p Heap, which the calling thread owns.
template <typename Visitor> void visitPages(mi_heap_t *Heap, Visitor Visit) {
  mi_heap_visit_blocks(
      Heap, /*visit_all_blocks=*/false,
      [](const mi_heap_t *, const mi_heap_area_t *Page, void *, size_t,
         void *Context) {
        (*static_cast<Visitor *>(Context))(*Page);
        return true;
      },
      &Visit);
}

/// Asks for transparent huge pages in the segments where \p Heap has pages.
void useHugePages(mi_heap_t *Heap);

/// Gives the system the space between pages, in the segments of \p Class that
/// the calling thread owns, and stops asking for huge pages there. \p Heaps
/// must be all of the thread's heaps for that class: other pages are wiped.
void releaseGaps(unsigned Class, std::span<mi_heap_t *const> Heaps);

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_PAGES_H
