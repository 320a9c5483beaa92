//===- Arenas.h - Address ranges that belong to one class -------*- C++ -*-===//
//
// mimalloc never gives the memory of an exclusive arena to a heap of another,
// not even after its thread has exited. An arena cannot grow, so each class has
// a series of ever larger ones, reserved on demand and never unmapped.
//
// Everything here is thread-safe, and takes no lock that a fork could strand.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_ARENAS_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_ARENAS_H

#include <mimalloc.h>
#include <optional>

namespace heapprof::alloc::mi {

constexpr unsigned ArenasPerClass = 5;

/// Reserves the arena on first use. Fails, for good, if the system refuses or
/// if the program might miss the address space.
std::optional<mi_arena_id_t> arenaFor(unsigned Class, unsigned Index);

/// 0 if \p Address is in no arena.
unsigned classOfArenaAt(const void *Address);

bool hasArenas();

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_ARENAS_H
