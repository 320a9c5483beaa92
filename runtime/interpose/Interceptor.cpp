//===- Interceptor.cpp - Stands in for a libc function --------------------===//

#include "runtime/interpose/Interceptor.h"

#include "runtime/support/Diagnostics.h"

#include <dlfcn.h>

#ifdef HEAPPROF_STATIC

void heapprof::rt::NextFunction::resolveAll() {}

#else

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" heapprof::rt::NextFunction __start_heapprof_next
    [[gnu::visibility("hidden")]][];
extern "C" heapprof::rt::NextFunction __stop_heapprof_next
    [[gnu::visibility("hidden")]][];
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

namespace heapprof::rt {

void *NextFunction::resolve() {
  void *Found = dlsym(RTLD_NEXT, Name);
  if (!Found)
    die("the C library has no '", Name, "'; glibc 2.35 or later is needed");
  Address.store(Found, std::memory_order_relaxed);
  return Found;
}

void NextFunction::resolveAll() {
  for (NextFunction &Each :
       std::span(__start_heapprof_next, __stop_heapprof_next))
    Each.address();
}

} // namespace heapprof::rt

#endif
