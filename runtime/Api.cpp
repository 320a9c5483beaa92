//===- Api.cpp - The functions of <heapprof/heapprof.h> -------------------===//
//
// The header reaches these by weak references to their `__` names. The plain
// names are for code that declares them itself, or is not written in C.
//
//===----------------------------------------------------------------------===//

#include "runtime/output/Run.h"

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
}
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier,*-identifier-naming)
