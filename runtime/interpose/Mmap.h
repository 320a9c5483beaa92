//===- Mmap.h - Tracks the program's own mappings ---------------*- C++ -*-===//
//
// What an allocator maps while it serves the program is within a ThreadScope,
// and is passed over. No scope spans the call itself: a library that hooks it
// may allocate, and a call that fills its pages may take seconds.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_MMAP_H
#define HEAPPROF_RUNTIME_INTERPOSE_MMAP_H

#include "runtime/tracking/Mappings.h"

#include <optional>
#include <sys/mman.h>

namespace heapprof::rt {

/// Empty if the kernel will refuse it.
AddressRange pagesAt(uintptr_t Begin, size_t Size);

void noteMapped(AddressRange Range, const arch::Frame &Caller);
std::optional<Mappings::Entry> noteUnmapping(AddressRange Range);
void noteStillMapped(const Mappings::Entry &Old);

// Each Call returns what the system call does through libc, as a number.

template <typename Function>
[[gnu::always_inline]] inline long
trackMap(size_t Size, int Protection, int Flags, const arch::Frame &Caller,
         Function Call) {
  const long Result = Call();
  if ((Protection & PROT_WRITE) != 0 &&
      (Flags & (MAP_ANONYMOUS | MAP_SHARED)) == 0)
    TheMappings.HasWritableFiles = true;
  if (Result != -1 && (Flags & MAP_ANONYMOUS) != 0)
    noteMapped(pagesAt(Result, Size), Caller);
  else if (Result != -1)
    noteUnmapping(pagesAt(Result, Size));
  return Result;
}

/// As with `realloc`, all of the result belongs to the caller's context.
template <typename Function>
[[gnu::always_inline]] inline long
trackRemap(uintptr_t Begin, size_t OldSize, size_t NewSize, int Flags,
           const arch::Frame &Caller, Function Call) {
  const AddressRange Range = pagesAt(Begin, OldSize);
  const std::optional<Mappings::Entry> Old = noteUnmapping(Range);
  const long Result = Call();
  if (Old && (Result == -1 || (Flags & MREMAP_DONTUNMAP) != 0))
    noteStillMapped({Range, Old->Value});
  if (Result != -1 && Old)
    noteMapped(pagesAt(Result, NewSize), Caller);
  else if (Result != -1)
    noteUnmapping(pagesAt(Result, NewSize));
  return Result;
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_MMAP_H
