//===- LibraryCalls.h - Counts one library's calls of libc ------*- C++ -*-===//
//
// If the preloaded runtime stood in for `memcpy` and its like, every recorded
// program would pay for that. So only instrumented libraries call its versions.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_LIBRARYCALLS_H
#define HEAPPROF_RUNTIME_INTERPOSE_LIBRARYCALLS_H

#include "runtime/os/Modules.h"

namespace heapprof::rt {

/// Points the library's references to libc at the interceptors that count. It
/// is for a constructor, which runs under the loader's lock. Returns false if
/// the system forbids the change.
bool countLibcCallsOf(const os::LoadedModule &Library);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_LIBRARYCALLS_H
