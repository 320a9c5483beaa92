//===- Tcmalloc.cpp - tcmalloc's own functions ----------------------------===//

#include "runtime/interpose/extensions/Extensions.h"

#define ALLOCATOR tc_version

namespace heapprof::rt {

ALLOCATING_EXTENSION(tc_malloc)
ZEROING_EXTENSION(tc_calloc)
THROWING_EXTENSION(tc_new, tc_malloc)
THROWING_EXTENSION(tc_newarray, tc_malloc)
RESIZING_EXTENSION(tc_realloc)
FREEING_EXTENSION(tc_free)
FREEING_EXTENSION(tc_cfree)
FREEING_EXTENSION(tc_delete)
FREEING_EXTENSION(tc_deletearray)
SIZED_FREEING_EXTENSION(tc_free_sized, tc_free)
SIZED_FREEING_EXTENSION(tc_delete_sized, tc_delete)
SIZED_FREEING_EXTENSION(tc_deletearray_sized, tc_deletearray)
MEASURING_EXTENSION(tc_malloc_size)

} // namespace heapprof::rt
