//===- Extensions.h - What allocators' own functions share ------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_EXTENSIONS_EXTENSIONS_H
#define HEAPPROF_RUNTIME_INTERPOSE_EXTENSIONS_EXTENSIONS_H

#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"

// A file defines ALLOCATOR as a function by which its allocator is known.
#define EXPANDED_EXTENSION(...) EXTENSION(__VA_ARGS__)
#define ALLOCATOR_EXTENSION(...) EXPANDED_EXTENSION(ALLOCATOR, __VA_ARGS__)

// In each family the arguments differ only in what is passed straight on. Those
// are integers, so one signature with enough words serves them all.

/// Takes the size first.
#define ALLOCATING_EXTENSION(Name)                                             \
  ALLOCATOR_EXTENSION(void *, Name, size_t Size, size_t A, size_t B) {         \
    return track(Size, arch::Frame::ofCaller(),                                \
                 [=] { return ORIGINAL(Name)(inGranules(Size), A, B); });      \
  }

/// Takes a count and a size.
#define ZEROING_EXTENSION(Name)                                                \
  ALLOCATOR_EXTENSION(void *, Name, size_t Count, size_t Size, size_t A) {     \
    size_t Total;                                                              \
    if (__builtin_mul_overflow(Count, Size, &Total))                           \
      return ORIGINAL(Name)(Count, Size, A);                                   \
    return track(Total, arch::Frame::ofCaller(),                               \
                 [=] { return ORIGINAL(Name)(1, inGranules(Total), A); });     \
  }

/// Like operator new, it calls the new-handler or throws if it fails. That must
/// happen outside the runtime, so \p Allocate has the first try.
#define THROWING_EXTENSION(Name, Allocate)                                     \
  ALLOCATOR_EXTENSION(void *, Name, size_t A, size_t B) {                      \
    void *Block = heapprof_##Allocate(A, B, 0);                                \
    return Block ? Block : ORIGINAL(Name)(A, B);                               \
  }

/// Takes a block or null, and a size. It frees the block only if it succeeds,
/// or if the size is 0.
#define RESIZING_EXTENSION(Name)                                               \
  ALLOCATOR_EXTENSION(void *, Name, void *Old, size_t Size, size_t A,          \
                      size_t B) {                                              \
    return trackResize(Old, arch::Frame::ofCaller(), [=] {                     \
      void *New =                                                              \
          ORIGINAL(Name)(Old, Size != 0 || !Old ? inGranules(Size) : 0, A, B); \
      return Resized{New || Size == 0, New, Size};                             \
    });                                                                        \
  }

#define FREEING_EXTENSION(Name)                                                \
  ALLOCATOR_EXTENSION(void, Name, void *Block, size_t A) {                     \
    trackFree(Block, [=] { ORIGINAL(Name)(Block, A); });                       \
  }

/// The size that the program knows may not be the one that was asked for, and
/// an allocator that trusted it would corrupt its heap. So a sized free becomes
/// the plain \p Free of the same allocator.
#define SIZED_FREEING_EXTENSION(Name, Free)                                    \
  ALLOCATOR_EXTENSION(void, Name, void *Block) { heapprof_##Free(Block, 0); }

#define MEASURING_EXTENSION(Name)                                              \
  ALLOCATOR_EXTENSION(size_t, Name, void *Block, size_t A) {                   \
    noteUsableSize(Block, reinterpret_cast<const void *>(ORIGINAL(Name)));     \
    return ORIGINAL(Name)(Block, A);                                           \
  }

#endif // HEAPPROF_RUNTIME_INTERPOSE_EXTENSIONS_EXTENSIONS_H
