//===- OperatorNew.cpp - An allocator's operator new ----------------------===//
//
// jemalloc, tcmalloc and mimalloc each define an operator new that does not
// call `malloc`. It is in effect unless the executable exports NewDelete.cpp's.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/extensions/Extensions.h"

#include <bit>

namespace heapprof::rt {

// Only a failure reaches the library's operator, which then calls the
// new-handler or throws, outside the runtime.

#define NEW(Name)                                                              \
  EXTENSION(malloc, void *, Name, size_t Size, size_t A) {                     \
    auto *Malloc =                                                             \
        reinterpret_cast<void *(*)(size_t)>(StandIn_##Name.Sibling);           \
    void *Block = track(Size, arch::Frame::ofCaller(),                         \
                        [=] { return Malloc(inGranules(Size)); });             \
    return Block ? Block : ORIGINAL(Name)(inGranules(Size), A);                \
  }

#define ALIGNED_NEW(Name)                                                      \
  EXTENSION(memalign, void *, Name, size_t Size, size_t Alignment, size_t A) { \
    auto *Memalign =                                                           \
        reinterpret_cast<void *(*)(size_t, size_t)>(StandIn_##Name.Sibling);   \
    void *Block = track(Size, arch::Frame::ofCaller(), [=] {                   \
      return std::has_single_bit(Alignment)                                    \
                 ? Memalign(Alignment, inGranules(Size))                       \
                 : nullptr;                                                    \
    });                                                                        \
    return Block ? Block : ORIGINAL(Name)(inGranules(Size), Alignment, A);     \
  }

#define DELETE(Name)                                                           \
  EXTENSION(free, void, Name, void *Block) {                                   \
    auto *Free = reinterpret_cast<void (*)(void *)>(StandIn_##Name.Sibling);   \
    trackFree(Block, [=] { Free(Block); });                                    \
  }

#define ALL_FORMS(New, Delete)                                                 \
  NEW(New)                                                                     \
  NEW(New##RKSt9nothrow_t)                                                     \
  ALIGNED_NEW(New##St11align_val_t)                                            \
  ALIGNED_NEW(New##St11align_val_tRKSt9nothrow_t)                              \
  DELETE(Delete)                                                               \
  DELETE(Delete##m)                                                            \
  DELETE(Delete##RKSt9nothrow_t)                                               \
  DELETE(Delete##St11align_val_t)                                              \
  DELETE(Delete##mSt11align_val_t)                                             \
  DELETE(Delete##St11align_val_tRKSt9nothrow_t)

ALL_FORMS(_Znwm, _ZdlPv)
ALL_FORMS(_Znam, _ZdaPv)

} // namespace heapprof::rt
