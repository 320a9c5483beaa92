//===- Libraries.cpp - Unloading of libraries -----------------------------===//
//
// dlopen needs no interceptor, and must not have one: it finds `$ORIGIN` and
// the run path from its return address.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/output/Run.h"
#include "runtime/tracking/KnownStacks.h"
#include "runtime/tracking/World.h"

namespace heapprof::rt {

INTERCEPTOR(int, dlclose, void *Handle) {
  run::resolveModulePaths();
  const int Result = NEXT(dlclose)(Handle);
  if (const ThreadScope Own; Own) {
    const World::Update Guard(*Own);
    Contexts::forgetAddresses();
    KnownStacks::forget();
  }
  return Result;
}

} // namespace heapprof::rt
