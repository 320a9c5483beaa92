//===- Malloc.cpp - The C allocation functions ----------------------------===//
//
// Where the standards leave a choice, these behave as glibc's do.
//
//===----------------------------------------------------------------------===//

#include "allocator/Backend.h"
#include "allocator/Support.h"

#include <bit>
#include <cstdlib>
#include <malloc.h>

using namespace heapprof::alloc;

/// Saturates, so that an overflow fails like any request that is too large.
static size_t product(size_t Count, size_t Size) {
  size_t Total;
  return __builtin_mul_overflow(Count, Size, &Total) ? SIZE_MAX : Total;
}

/// Rounds \p Alignment up to a power of two.
static void *allocateAtLeastAligned(size_t Size, size_t Alignment) {
  if (Alignment > std::bit_floor(SIZE_MAX)) {
    errno = EINVAL;
    return nullptr;
  }
  return backend::allocateAligned(Size, std::bit_ceil(Alignment));
}

/// Out of line, so that interpreters that allocate with realloc need no frame.
[[gnu::noinline]] static void *resize(void *Block, size_t Size) {
  if (Size != 0) [[likely]]
    return backend::reallocate(Block, Size);
  backend::deallocate(Block);
  return nullptr;
}

// NOLINTBEGIN(*-identifier-naming,*-reserved-identifier,*-parameter-name)

EXPORT void *malloc(size_t Size) noexcept { return backend::allocate(Size); }

EXPORT void free(void *Block) noexcept { backend::deallocate(Block); }

EXPORT void *calloc(size_t Count, size_t Size) noexcept {
  return backend::allocateZeroed(product(Count, Size));
}

EXPORT void *realloc(void *Block, size_t Size) noexcept {
  return Block ? resize(Block, Size) : backend::allocate(Size);
}

EXPORT void *reallocarray(void *Block, size_t Count, size_t Size) noexcept {
  // The program's realloc is not always the one above, so do not inline that.
  auto *volatile BoundRealloc = &realloc;
  const size_t Total = product(Count, Size);
  return Total == SIZE_MAX ? outOfMemory() : BoundRealloc(Block, Total);
}

EXPORT int posix_memalign(void **Result, size_t Alignment,
                          size_t Size) noexcept {
  if (Alignment < sizeof(void *) || !std::has_single_bit(Alignment))
    return EINVAL;
  void *Block = backend::allocateAligned(Size, Alignment);
  if (!Block)
    return ENOMEM;
  *Result = Block;
  return 0;
}

EXPORT void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return allocateAtLeastAligned(Size, Alignment);
}

EXPORT void *memalign(size_t Alignment, size_t Size) noexcept {
  return allocateAtLeastAligned(Size, Alignment);
}

EXPORT void *valloc(size_t Size) noexcept {
  return backend::allocateAligned(Size, heapprof::PageSize);
}

EXPORT void *pvalloc(size_t Size) noexcept {
  return Size > PTRDIFF_MAX
             ? outOfMemory()
             : backend::allocateAligned(alignUp(Size, heapprof::PageSize),
                                        heapprof::PageSize);
}

EXPORT size_t malloc_usable_size(void *Block) noexcept {
  return Block ? backend::usableSize(Block) : 0;
}

EXPORT int malloc_trim(size_t) noexcept {
  backend::trim();
  return 1;
}

// The names by which a program's own malloc reaches the one that it wraps.
#define LIBC_ALIAS(Name)                                                       \
  EXPORT [[gnu::alias(#Name)]] decltype(Name) __libc_##Name
LIBC_ALIAS(malloc);
LIBC_ALIAS(free);
LIBC_ALIAS(calloc);
LIBC_ALIAS(realloc);
LIBC_ALIAS(memalign);
LIBC_ALIAS(valloc);
LIBC_ALIAS(pvalloc);

// NOLINTEND(*-identifier-naming,*-reserved-identifier,*-parameter-name)
