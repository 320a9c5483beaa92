//===- Jemalloc.cpp - jemalloc's own functions ----------------------------===//

#include "runtime/interpose/extensions/Extensions.h"

#include <algorithm>

#define ALLOCATOR nallocx

namespace heapprof::rt {

ALLOCATING_EXTENSION(mallocx)
RESIZING_EXTENSION(rallocx)
FREEING_EXTENSION(dallocx)
MEASURING_EXTENSION(sallocx)

/// Resizes in place, as far as it can, and tells the program the usable size.
ALLOCATOR_EXTENSION(size_t, xallocx, void *Block, size_t Size, size_t Extra,
                    int Flags) {
  const size_t Before = ORIGINAL(sallocx)(Block, 0);
  size_t After = 0;
  trackResize(Block, arch::Frame::ofCaller(), [&] {
    After = ORIGINAL(xallocx)(Block, inGranules(Size), Extra, Flags);
    return After == Before
               ? Resized{}
               : Resized{true, Block, std::min(After, Size + Extra)};
  });
  heapprof_sallocx(Block, 0);
  return After;
}

/// See SIZED_FREEING_EXTENSION. TCMalloc has this one, but no `dallocx`.
ALLOCATOR_EXTENSION(void, sdallocx, void *Block, size_t, int Flags) {
  if (auto *Free = ORIGINAL(dallocx))
    trackFree(Block, [=] { Free(Block, Flags); });
  else
    heapprof_free(Block);
}

} // namespace heapprof::rt
