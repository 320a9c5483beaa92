//===- Api.cpp - The functions of <heapprof/heapprof.h> -------------------===//
//
// The header reaches these by weak references to their `__` names. The plain
// names are for code that declares them itself, or is not written in C.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/output/Run.h"
#include "runtime/tracking/Pools.h"

using namespace heapprof::rt;

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int __heapprof_dump(const char *Path) {
  return run::dump(run::Occasion::Request, Path) ? 0 : -1;
}
[[gnu::weak, gnu::alias("__heapprof_dump")]] int
heapprof_dump(const char *Path);

void __heapprof_reset() { run::reset(); }
[[gnu::weak, gnu::alias("__heapprof_reset")]] void heapprof_reset();

void __heapprof_pool_alloc(void *Begin, size_t Size) {
  // No object is that large, and the histograms end there.
  if (const ThreadScope Own; Own && Begin && Size <= PTRDIFF_MAX)
    Pools::allocated(*Own, Begin, Size, heapprof::rt::arch::Frame::ofCaller());
}
[[gnu::weak, gnu::alias("__heapprof_pool_alloc")]] void
heapprof_pool_alloc(void *Begin, size_t Size);

void __heapprof_pool_free(void *Begin) {
  if (const ThreadScope Own; Own)
    Pools::freed(*Own, Begin);
}
[[gnu::weak, gnu::alias("__heapprof_pool_free")]] void
heapprof_pool_free(void *Begin);
}
#pragma GCC visibility pop

LIST_STAND_IN(__heapprof_dump, __heapprof_dump, __heapprof_dump);
LIST_STAND_IN(__heapprof_reset, __heapprof_reset, __heapprof_reset);
LIST_STAND_IN(__heapprof_pool_alloc, __heapprof_pool_alloc,
              __heapprof_pool_alloc);
LIST_STAND_IN(__heapprof_pool_free, __heapprof_pool_free, __heapprof_pool_free);
// NOLINTEND(*-reserved-identifier,*-identifier-naming)
