//===- Host.h - The allocator of the process without us ---------*- C++ -*-===//
//
// A program can hold blocks that we did not allocate: from jemalloc's mallocx,
// say, or from a library that RTLD_DEEPBIND has bound to glibc's malloc. They
// go back to the host.
//
// In a program that was not linked with hints, libc precedes this library and
// the host is in charge. Only RTLD_DEEPBIND brings calls here then, and their
// results must suit the program's free.
//
// Everything here is thread-safe, and works before any constructor has run.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_HOST_H
#define HEAPPROF_ALLOCATOR_HOST_H

#include <cstddef>

namespace heapprof::alloc::host {

bool isInCharge();

/// Whether nothing stands between the program's malloc and free and ours.
bool bindsToUs();

void *allocate(size_t Size, size_t Alignment, bool Zeroed);
void *reallocate(void *Block, size_t Size);
void deallocate(void *Block);
size_t usableSize(void *Block);

} // namespace heapprof::alloc::host

#endif // HEAPPROF_ALLOCATOR_HOST_H
