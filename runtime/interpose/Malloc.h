//===- Malloc.h - The C allocation functions --------------------*- C++ -*-===//
//
// What operator new and delete are built on.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H
#define HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H

#include "runtime/platform/Unwinder.h"

#include <cstddef>

namespace heapprof::rt {

/// These return null on failure, and otherwise a block for `free`.
void *trackedMalloc(size_t Size, const platform::Frame &Caller);
void *trackedAlignedAlloc(size_t Alignment, size_t Size,
                          const platform::Frame &Caller);

/// The `malloc` that the tracked functions call.
const void *underlyingMalloc();

/// False if the executable defines `malloc` itself.
bool interposesMalloc();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_MALLOC_H
