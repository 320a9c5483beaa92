//===- Arenas.h - An arena per slot, and its page policy --------*- C++ -*-===//
//
// Threads report how many bytes they have added to a slot or taken from it. As
// the total grows the slot earns huge pages, and each time it falls by a
// quarter the empty pages go back to the system. That goes on down to the last
// block, since blocks that are freed in a random order leave no page empty
// until late.
//
// All of this is thread-safe. It calls mallctl, so it needs a ControlScope.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_ARENAS_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_ARENAS_H

#include "allocator/jemalloc/Slots.h"

#include <optional>

namespace heapprof::alloc::je {

/// Creates the arena on first use. Returns nothing if jemalloc refuses.
std::optional<unsigned> arenaFor(Slot Where);

/// \p Bytes is negative if more was freed than allocated.
void noteChange(Slot Where, ptrdiff_t Bytes);

/// How much more must be freed before a release is due. Negative if it is now.
ptrdiff_t bytesUntilRelease(Slot Where);

/// Gives the slot's empty pages to the system.
void release(Slot Where);

/// The same for every arena, jemalloc's own included.
void releaseAll();

} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_ARENAS_H
