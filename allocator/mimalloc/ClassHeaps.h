//===- ClassHeaps.h - One thread's heaps for one class ----------*- C++ -*-===//
//
// mimalloc does not say when pages fill or empty, so now and then the owner
// takes a census of them. Its result decides whether the class has earned huge
// pages, whether it has shrunk enough to give memory back, and when the next
// census is due. Intervals grow with the heaps, which keeps the cost per call
// small; they shrink with the live objects, so that the last free is noticed.
//
// Only the owning thread may use an instance.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_CLASSHEAPS_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_CLASSHEAPS_H

#include "allocator/HintWord.h"
#include "allocator/mimalloc/Arenas.h"
#include "allocator/mimalloc/Segments.h"

namespace heapprof::alloc::mi {

class ClassHeaps {
public:
  explicit ClassHeaps(unsigned Class) : Class(Class) {}

  /// The heap to allocate from, or null if none can be made.
  mi_heap_t *heapFor(unsigned Group);
  /// Says that heapFor(Group) had no room. False if there is no other to try.
  bool markFull(unsigned Group);

  /// How many bytes may be allocated before the next report.
  size_t byteBudget() const;
  /// How many blocks may be freed before the next report.
  uint32_t freeBudget() const { return FreeBudget; }

  /// \p Frees counts the calls since freeBudget() was last taken. The first two
  /// return whether they took a census, after which it must be taken anew.
  bool noteAllocated(size_t Bytes, size_t Frees);
  bool noteLargeFree(size_t Bytes, size_t Frees);
  void noteFrees(size_t Frees) { review(Frees); }

  /// Whether a release had to wait, and a report would now bring it about.
  bool isOverdue() const { return shouldRelease(Last); }

  /// Gives back all empty pages, whatever it may cost to need them again.
  void trim();
  /// The thread is exiting, and mimalloc will dispose of the heaps.
  void abandon();

private:
  /// One per arena, and last a heap in mimalloc's ordinary memory.
  static constexpr unsigned HeapsPerGroup = ArenasPerClass + 1;
  static constexpr unsigned MaxHeaps = HeapsPerGroup * Placement::NumGroups;
  static constexpr size_t MinInterval = 128 * KiB;

  struct Census {
    size_t Pages = 0;
    size_t Objects = 0;
    /// The part of the pages that blocks have been carved from.
    size_t Bytes = 0;
    size_t BytesOfSmallBlocks = 0;
  };

  struct HeapState {
    uint8_t Group;
    uint8_t ArenaIndex;
    bool IsFull;
    size_t LiveBytesWhenFull;
  };

  unsigned findOrMakeHeap(unsigned Group);
  Census takeCensus();
  void review(size_t Frees);
  bool earnsHugePages(const Census &Now) const;
  bool shouldRelease(const Census &Now) const;
  void release();
  void scheduleFrees(const Census &Now, size_t Orphans);
  size_t censusInterval() const {
    return std::max(ByteBackoff, Last.Bytes / 4);
  }
  bool givesBack() const {
    return placementOf(Class).lifetime() != Lifetime::Long;
  }

  const unsigned Class;
  unsigned NumHeaps = 0;

  Census Last;
  /// The most bytes seen since the last release: roughly what is resident.
  size_t Peak = 0;
  /// Allocated, or freed in large blocks, since the last census.
  size_t Turnover = 0;
  /// The least interval between censuses, in bytes and in frees. Each doubles
  /// while censuses find nothing new.
  size_t ByteBackoff = MinInterval;
  size_t FreeBackoff = 1;
  uint32_t FreeBudget = 0;

  mi_heap_t *Heaps[MaxHeaps];
  HeapState States[MaxHeaps];
};

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_CLASSHEAPS_H
