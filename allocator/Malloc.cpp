//===- Malloc.cpp - The C allocation functions ----------------------------===//
//
// Where the standards leave a choice, these behave as glibc's do. In a static
// program they have the names that the linker's --wrap calls.
//
//===----------------------------------------------------------------------===//

#include "allocator/Routing.h"
#include "allocator/slabs/Support.h"

#include <bit>

using namespace heapprof::alloc;

#ifdef HEAPPROF_STATIC
#define ENTRY(Result, Name, ...)                                               \
  EXPORT Result __wrap_##Name(__VA_ARGS__) noexcept
#else
#define ENTRY(Result, Name, ...) EXPORT Result Name(__VA_ARGS__) noexcept
#endif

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
  return allocateAligned(Size, std::bit_ceil(Alignment));
}

/// Out of line, so that interpreters that allocate with realloc need no frame.
[[gnu::noinline]] static void *resize(void *Block, size_t Size) {
  if (Size != 0) [[likely]]
    return reallocate(Block, Size);
  deallocate(Block);
  return nullptr;
}

// NOLINTBEGIN(*-identifier-naming,*-reserved-identifier,*-parameter-name)

ENTRY(void *, malloc, size_t Size) { return allocate(Size); }

ENTRY(void, free, void *Block) { deallocate(Block); }

ENTRY(void *, calloc, size_t Count, size_t Size) {
  return allocateZeroed(product(Count, Size));
}

ENTRY(void *, realloc, void *Block, size_t Size) {
  return Block ? resize(Block, Size) : allocate(Size);
}

ENTRY(int, posix_memalign, void **Result, size_t Alignment, size_t Size) {
  if (Alignment < sizeof(void *) || !std::has_single_bit(Alignment))
    return EINVAL;
  void *Block = allocateAligned(Size, Alignment);
  if (!Block)
    return ENOMEM;
  *Result = Block;
  return 0;
}

ENTRY(void *, aligned_alloc, size_t Alignment, size_t Size) {
  return allocateAtLeastAligned(Size, Alignment);
}

ENTRY(void *, memalign, size_t Alignment, size_t Size) {
  return allocateAtLeastAligned(Size, Alignment);
}

ENTRY(size_t, malloc_usable_size, void *Block) {
  return Block ? usableSize(Block) : 0;
}

ENTRY(int, malloc_trim, size_t) {
  trim();
  return 1;
}

// A static program keeps libc's own forms of the rest.
#ifndef HEAPPROF_STATIC
ENTRY(void *, reallocarray, void *Block, size_t Count, size_t Size) {
  // The program's realloc is not always the one above, so do not inline that.
  auto *volatile BoundRealloc = &realloc;
  const size_t Total = product(Count, Size);
  return Total == SIZE_MAX ? outOfMemory() : BoundRealloc(Block, Total);
}

ENTRY(void *, valloc, size_t Size) { return allocateAligned(Size, pageSize()); }

ENTRY(void *, pvalloc, size_t Size) {
  return Size > PTRDIFF_MAX
             ? outOfMemory()
             : allocateAligned(alignUp(Size, pageSize()), pageSize());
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
#endif

// NOLINTEND(*-identifier-naming,*-reserved-identifier,*-parameter-name)
