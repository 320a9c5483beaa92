//===- StaticBacking.cpp - The allocator of a static program --------------===//
//
// The linker's --wrap puts our functions in front of it.
//
//===----------------------------------------------------------------------===//

#include "allocator/Backing.h"

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" {
void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_realloc(void *, size_t);
void __real_free(void *);
// Strong references would add glibc's malloc to an allocator that lacks these.
[[gnu::weak]] int __real_posix_memalign(void **, size_t, size_t);
[[gnu::weak]] size_t __real_malloc_usable_size(void *);
[[gnu::weak]] int __real_malloc_trim(size_t);
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

namespace heapprof::alloc {

const Backing &backing() {
  static constinit Backing Linked = {
      __real_malloc,         __real_calloc,       __real_realloc,
      __real_posix_memalign, __real_free,         __real_malloc_usable_size,
      __real_malloc_trim,    /*IsInCharge=*/false};
  return Linked;
}

bool bindsToUs() { return true; }

} // namespace heapprof::alloc
