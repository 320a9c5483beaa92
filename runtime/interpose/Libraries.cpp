//===- Libraries.cpp - Loading and unloading of libraries -----------------===//

#include "runtime/interpose/Bindings.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/Run.h"
#include "runtime/stacks/KnownStacks.h"
#include "runtime/tracking/World.h"

#include <dlfcn.h>

namespace heapprof::rt {

#ifndef HEAPPROF_STATIC
// These two find `$ORIGIN` and the run path from their return address, so they
// must be reached by a tail call.

INTERCEPTOR(void *, dlopen, const char *Name, int Flags) {
  if (Name && (Flags & RTLD_DEEPBIND) != 0)
    bindStandInsDeeply(Name);
  [[clang::musttail]] return NEXT(dlopen)(Name, Flags);
}

INTERCEPTOR(void *, dlmopen, Lmid_t Namespace, const char *Name, int Flags) {
  if (Name && Namespace != LM_ID_BASE)
    Caveats::warn("untracked_library", Name,
                  " was loaded by dlmopen, with a libc of its own, so its "
                  "allocations are not tracked");
  else if (Name && (Flags & RTLD_DEEPBIND) != 0)
    bindStandInsDeeply(Name);
  [[clang::musttail]] return NEXT(dlmopen)(Namespace, Name, Flags);
}
#endif

INTERCEPTOR(int, dlclose, void *Handle) {
  run::resolveModulePaths();
#ifndef HEAPPROF_STATIC
  const UnloadScope Unloading;
#endif
  const int Result = NEXT(dlclose)(Handle);
  if (const ThreadScope Own; Own) {
    const World::Update Guard(*Own);
    Contexts::forgetAddresses();
    KnownStacks::forget();
  }
  return Result;
}

} // namespace heapprof::rt
