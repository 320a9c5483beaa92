//===- Jemalloc.cpp - jemalloc's own entry points -------------------------===//
//
// Its users mix these with malloc and free. This file is linked only along with
// jemalloc, since libraries test for these symbols to learn which allocator
// they have.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"

#include <algorithm>

namespace heapprof::rt {

using platform::Frame;

INTERCEPTOR(void *, mallocx, size_t Size, int Flags) {
  return track(Size, Frame::ofCaller(),
               [=] { return NEXT(mallocx)(padded(Size), Flags); });
}

INTERCEPTOR(void *, rallocx, void *Old, size_t Size, int Flags) {
  return trackResize(Old, Frame::ofCaller(), [=] {
    void *New = NEXT(rallocx)(Old, padded(Size), Flags);
    return Resized{New != nullptr, New, Size};
  });
}

INTERCEPTOR(size_t, sallocx, void *Block, int Flags) {
  heapprof_malloc_usable_size(Block);
  return NEXT(sallocx)(Block, Flags);
}

/// Resizes in place, as far as it can, and tells the program the usable size.
INTERCEPTOR(size_t, xallocx, void *Block, size_t Size, size_t Extra,
            int Flags) {
  const size_t Before = NEXT(sallocx)(Block, 0);
  size_t After = 0;
  trackResize(Block, Frame::ofCaller(), [&] {
    After = NEXT(xallocx)(Block, padded(Size), Extra, Flags);
    return After == Before
               ? Resized{}
               : Resized{true, Block, std::min(After, Size + Extra)};
  });
  heapprof_malloc_usable_size(Block);
  return After;
}

INTERCEPTOR(void, dallocx, void *Block, int Flags) {
  trackFree(Block, [=] { NEXT(dallocx)(Block, Flags); });
}

/// The size that the program knows may not be the padded one.
REPLACEMENT(void, sdallocx, void *Block, size_t, int Flags) {
  heapprof_dallocx(Block, Flags);
}

} // namespace heapprof::rt
