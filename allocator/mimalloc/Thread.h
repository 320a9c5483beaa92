//===- Thread.h - A thread's heaps, and its budget --------------*- C++ -*-===//
//
// The fast path spends a budget: so many bytes per hint, so many frees per tag.
// Whatever needs attention (a first use, a census, statistics, a block that is
// not ours) shows as an empty budget, which costs the fast path one comparison.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_THREAD_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_THREAD_H

#include "allocator/HintWord.h"
#include "allocator/mimalloc/Segments.h"

#include <mimalloc.h>

namespace heapprof::alloc::mi {

class ClassHeaps;

struct Budget {
  /// Indexed by tag. That of UnknownTag is always 0.
  uint32_t Frees[NumTags] = {};
  /// See FreeLists.h.
  size_t MaxListedSize = 0;
  /// Indexed by the hint's byte. Never enough for a block above MaxPagedBlock.
  uint32_t Bytes[256] = {};
  /// An entry is valid if that of Bytes is not 0.
  mi_heap_t *Heaps[256] = {};
};

/// Never null. Threads that must keep off the fast path share an empty one.
INTERNAL extern constinit thread_local Budget *FastBudget;

struct Request {
  size_t Size;
  size_t Alignment;
  /// Only with the least alignment.
  bool Zeroed = false;

  /// The most that mimalloc adds to the size.
  size_t padding() const {
    return Alignment > MinAlignment ? Alignment + MinAlignment : 0;
  }
  /// Null if \p Heap has no room.
  void *tryIn(mi_heap_t *Heap) const;
};

/// Only its own thread may use an instance.
class Thread {
public:
  /// Creates the state on first use. Null very early in the process, late in
  /// the thread's exit, or without memory; blocks are unhinted then.
  static Thread *get();
  static Thread *getIfStarted();
  /// Ends the thread's use of its heaps, before mimalloc deletes them.
  static void retire();

  /// Null if memory has run out. The block is at most MaxPagedBlock.
  void *allocate(Placement Hint, const Request &Wanted);
  /// \p LargeSize is the block's size if that is known, and otherwise 0.
  void noteFree(Tag Where, size_t LargeSize);
  void trim();

private:
  Thread() = default;
  ClassHeaps *heapsOf(unsigned Class);
  void releaseOverdue(unsigned BusyClass);
  void *allocateOnNewBudget(Placement Hint, const Request &Wanted);

  ClassHeaps *Classes[NumClasses] = {};
  Budget Own;
};

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_THREAD_H
