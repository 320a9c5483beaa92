//===- Backend.h - What a back end provides ---------------------*- C++ -*-===//
//
// The C and C++ entry points check their arguments and call these functions.
// Each library is built with one back end, whose FastPath.h defines them.
//
// All of them may be called from any thread, before any constructor has run and
// after all destructors have. Those that allocate follow the hint word, and on
// failure return null and set errno to ENOMEM. Those that take a block also
// take one of the host allocator, and leave everything to that allocator when
// it is in charge; see Host.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_BACKEND_H
#define HEAPPROF_ALLOCATOR_BACKEND_H

#include <cstddef>

namespace heapprof::alloc::backend {

/// The result is aligned for any fundamental type, even if \p Size is 0.
inline void *allocate(size_t Size);
inline void *allocateZeroed(size_t Size);
/// \p Alignment is a power of two.
inline void *allocateAligned(size_t Size, size_t Alignment);

/// \p Block is not null and \p Size is not 0. If the block moves while there is
/// no hint, it keeps its class. A failure leaves it as it was.
inline void *reallocate(void *Block, size_t Size);

/// Accepts null, and preserves errno.
inline void deallocate(void *Block);

/// \p Block is not null.
inline size_t usableSize(void *Block);

/// Gives the calling thread's empty pages back to the system.
inline void trim();

} // namespace heapprof::alloc::backend

#include HEAPPROF_FAST_PATH

#endif // HEAPPROF_ALLOCATOR_BACKEND_H
