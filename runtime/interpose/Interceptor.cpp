//===- Interceptor.cpp - Stands in for a libc function --------------------===//

#include "runtime/interpose/Interceptor.h"

#include "runtime/os/Modules.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Flavor.h"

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

extern "C" [[gnu::weak, gnu::visibility("default")]] void *
lookPastPreload(const char *Name) asm(HEAPPROF_LOOK_PAST_PRELOAD);

/// An instrumented program passes over the preloaded runtime, which is thus
/// never called, and tracks nothing twice.
static void *nextDefinition(const char *Name) {
  using os::LoadedModule;
  void *Found = dlsym(RTLD_NEXT, Name);
  if (!IsPreloaded && Found && &lookPastPreload != nullptr &&
      LoadedModule::containing(Found) ==
          LoadedModule::containing(
              dlsym(RTLD_NEXT, HEAPPROF_LOOK_PAST_PRELOAD)))
    return lookPastPreload(Name);
  return Found;
}

// Looking up one at a time would not do. dlsym frees the message of an earlier
// failure, so by the time that has been allocated, `free` must be known.
void *NextFunction::resolve() {
  resolveAll();
  return Address.load(std::memory_order_relaxed);
}

void NextFunction::resolveAll() {
  resolveAll({__start_heapprof_next, __stop_heapprof_next});
}

void NextFunction::resolveAll(std::span<NextFunction> Functions) {
  for (NextFunction &Each : Functions) {
    if (Each.Address.load(std::memory_order_relaxed))
      continue;
    void *Found = nextDefinition(Each.Name);
    if (!Found)
      die("no library of the program defines '", Each.Name, "'");
    Each.Address.store(Found, std::memory_order_relaxed);
  }
}

} // namespace heapprof::rt

#endif
