//===- Mimalloc.cpp - mimalloc's own functions ----------------------------===//

#include "runtime/interpose/extensions/Extensions.h"

#define ALLOCATOR mi_version

namespace heapprof::rt {

ALLOCATING_EXTENSION(mi_malloc)
ALLOCATING_EXTENSION(mi_zalloc)
ALLOCATING_EXTENSION(mi_malloc_aligned)
ALLOCATING_EXTENSION(mi_zalloc_aligned)
ALLOCATING_EXTENSION(mi_malloc_small)
ALLOCATING_EXTENSION(mi_zalloc_small)
ZEROING_EXTENSION(mi_mallocn)
ZEROING_EXTENSION(mi_calloc)
ZEROING_EXTENSION(mi_calloc_aligned)
THROWING_EXTENSION(mi_new, mi_malloc)
THROWING_EXTENSION(mi_new_n, mi_mallocn)
THROWING_EXTENSION(mi_new_aligned, mi_malloc_aligned)
RESIZING_EXTENSION(mi_realloc)
RESIZING_EXTENSION(mi_rezalloc)
RESIZING_EXTENSION(mi_realloc_aligned)
FREEING_EXTENSION(mi_free)
SIZED_FREEING_EXTENSION(mi_free_size, mi_free)
SIZED_FREEING_EXTENSION(mi_free_aligned, mi_free)
SIZED_FREEING_EXTENSION(mi_free_size_aligned, mi_free)
MEASURING_EXTENSION(mi_usable_size)

} // namespace heapprof::rt
