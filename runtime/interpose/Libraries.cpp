//===- Libraries.cpp - Unloading of libraries -----------------------------===//
//
// dlopen needs no interceptor, and must not have one: it finds `$ORIGIN` and
// the run path from its return address.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/tracking/Contexts.h"
#include "runtime/tracking/World.h"

namespace heapprof::rt {

INTERCEPTOR(int, dlclose, void *Handle) {
  const int Result = NEXT(dlclose)(Handle);
  // Being in an Update keeps a fork from copying the tree while it is locked.
  if (const ThreadScope Own; Own) {
    const World::Update Guard(*Own);
    Contexts::forgetAddresses();
  }
  return Result;
}

} // namespace heapprof::rt
