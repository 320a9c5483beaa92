//===- Pages.cpp - Advice to the kernel about a thread's pages ------------===//
//
// mimalloc 2.0.9 decommits the empty parts of a segment only if it works on
// that segment again after a delay, and no call forces it to. So one survivor
// would keep a whole segment resident in a program that has gone quiet.
//
// Three facts about that version make it safe to discard those parts behind its
// back: a segment with a page of this thread has none of any other; all that is
// known about its empty parts is in its header; and it assumes nothing about
// their contents. With any other version the gaps are left to mimalloc.
//
//===----------------------------------------------------------------------===//

#include "allocator/mimalloc/Pages.h"

#include "allocator/mimalloc/Segments.h"

#include <sys/mman.h>

namespace heapprof::alloc::mi {

/// Enough for mimalloc's debug and secure builds too.
constexpr size_t MaxSegmentHeader = 2 * SliceSize;

/// Like the advice itself, a flag stays when its segment changes hands.
static std::atomic_ref<bool> isAdvisedHuge(uintptr_t Segment) {
  static bool Flags[NumSegments];
  return std::atomic_ref(Flags[Segment / SegmentSize]);
}

static void advise(uintptr_t Begin, uintptr_t End, int Advice) {
  if (Begin < End)
    madvise(pointerTo(Begin), End - Begin, Advice);
}

void useHugePages(mi_heap_t *Heap) {
  visitPages(Heap, [](const mi_heap_area_t &Page) {
    const uintptr_t Segment = alignDown(addressOf(Page.blocks), SegmentSize);
    if (isAdvisedHuge(Segment) || tagOf(Page.blocks) <= tagOfClass(0))
      return;
    isAdvisedHuge(Segment) = true;
    advise(Segment, Segment + SegmentSize, MADV_HUGEPAGE);
    // That covers later faults. A segment fills from its start, so what exists
    // is there. Before Linux 6.1 this fails, and khugepaged does it in time.
    advise(Segment, Segment + HugePageSize, CollapseAdvice);
  });
}

namespace {
struct Extent {
  uintptr_t Begin;
  uintptr_t End;
};
} // namespace

/// \p Pages is sorted.
static void releaseAround(std::span<const Extent> Pages) {
  for (auto Page = Pages.begin(); Page != Pages.end();) {
    const uintptr_t Segment = alignDown(Page->Begin, SegmentSize);
    const uintptr_t End = Segment + SegmentSize;
    // Otherwise khugepaged would fill the gaps again.
    if (isAdvisedHuge(Segment).exchange(false))
      advise(Segment, End, MADV_NOHUGEPAGE);

    uintptr_t Gap = Segment + MaxSegmentHeader;
    for (; Page != Pages.end() && Page->Begin < End; ++Page) {
      advise(Gap, Page->Begin, MADV_DONTNEED);
      Gap = std::max(Gap, Page->End);
    }
    advise(Gap, End, MADV_DONTNEED);
  }
}

void releaseGaps(unsigned Class, std::span<mi_heap_t *const> Heaps) {
  if (mi_version() != StudiedVersion)
    return;

  // Returns the number of pages, and stores as many as there is room for.
  const auto ListPages = [&](std::span<Extent> Pages) {
    size_t Count = 0;
    const auto Add = [&](const mi_heap_area_t &Page) {
      if (tagOf(Page.blocks) != tagOfClass(Class))
        return;
      const uintptr_t Begin = addressOf(Page.blocks);
      if (Count < Pages.size())
        Pages[Count] = {alignDown(Begin, SliceSize),
                        alignUp(Begin + Page.reserved, SliceSize)};
      ++Count;
    };
    for (mi_heap_t *Heap : Heaps)
      visitPages(Heap, Add);
    // When memory runs out, the main thread's backing heap adopts the segments
    // of exited threads, whatever their arena.
    visitPages(mi_heap_get_backing(), Add);
    return Count;
  };

  const size_t Count = ListPages({});
  auto *Storage = static_cast<Extent *>(mi_mallocn(Count, sizeof(Extent)));
  if (Storage && ListPages({Storage, Count}) == Count) {
    const std::span Pages(Storage, Count);
    std::ranges::sort(Pages, {}, &Extent::Begin);
    releaseAround(Pages);
  }
  mi_free(Storage);
}

} // namespace heapprof::alloc::mi
