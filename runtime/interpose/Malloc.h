//===- Malloc.h - Tracks calls to an allocator ------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H
#define HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H

#include "runtime/interpose/Interceptor.h"
#include "runtime/output/CountedLibraries.h"
#include "runtime/stacks/Unwinder.h"
#include "runtime/support/Flavor.h"
#include "runtime/tracking/Tracker.h"

#include <algorithm>
#include <cstddef>

namespace heapprof::rt {

inline bool hasShadow() { return !IsPreloaded || CountedLibraries::areAny(); }

/// What to ask an allocator for, so that a block shares no granule with
/// another. Of the sizes that the usual ones give out, that changes only 8
/// bytes to 16.
inline size_t inGranules(size_t Size) {
  if (!hasShadow() || Size > PTRDIFF_MAX)
    return Size;
  return alignUp(std::max<size_t>(Size, 1), shadow::GranuleSize);
}

template <typename Allocator>
[[gnu::always_inline]] inline void *
track(size_t Size, const arch::Frame &Caller, Allocator Allocate) {
  const ThreadScope Own;
  void *Block = Allocate();
  if (Block && Own && Tracker::wants(Size, Caller))
    TheTracker.allocated(*Own, Block, Size, Caller);
  return Block;
}

template <typename Deallocator>
[[gnu::always_inline]] inline void trackFree(void *Block, Deallocator Free) {
  const ThreadScope Own;
  if (Own && Tracker::mayKnow(Block))
    TheTracker.freeing(*Own, Block);
  Free();
}

struct Resized {
  bool EndedOld = false;
  /// Null if no object began.
  void *New = nullptr;
  size_t Size = 0;
};

template <typename Resizer>
[[gnu::always_inline]] inline void *
trackResize(void *Old, const arch::Frame &Caller, Resizer Resize) {
  const ThreadScope Own;
  if (!Own)
    return Resize().New;
  const bool MayKnowOld = Tracker::mayKnow(Old);
  if (MayKnowOld)
    TheTracker.reallocating(*Own, Old);
  const Resized Result = Resize();
  void *Tracked =
      Result.New && Tracker::wants(Result.Size, Caller) ? Result.New : nullptr;
  if (!Result.EndedOld)
    TheTracker.reallocationFailed(*Own);
  else if (MayKnowOld || Tracked)
    TheTracker.reallocated(*Own, Tracked, Result.Size, Caller);
  return Result.New;
}

/// For operator new. These return null on failure, and otherwise a block for
/// `free`.
void *trackedMalloc(size_t Size, const arch::Frame &Caller);
void *trackedAlignedAlloc(size_t Alignment, size_t Size,
                          const arch::Frame &Caller);

/// The `malloc` that the tracked functions call.
const void *underlyingMalloc();

bool allocatorIsGlibc();

/// False if the executable defines `malloc` itself.
bool interposesMalloc();

/// The program has learnt the usable size of a block from \p Asked, which is a
/// function of its allocator.
void noteUsableSize(void *Block, const void *Asked);

/// The interceptor of `free`.
extern "C" void heapprof_free(void *Block);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H
