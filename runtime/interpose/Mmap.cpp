//===- Mmap.cpp - Tracks the program's own mappings -----------------------===//

#include "runtime/interpose/Mmap.h"

#include "runtime/interpose/Bundled.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/os/Modules.h"

namespace heapprof::rt {

using arch::Frame;

AddressRange pagesAt(uintptr_t Begin, size_t Size) {
  constexpr uintptr_t Limit = uintptr_t{1} << arch::MaxAddressBits;
  Begin = untagged(Begin);
  if (Begin % os::pageSize() != 0 || Begin >= Limit || Size > Limit - Begin)
    return {};
  return {Begin, Begin + alignUp(Size, os::pageSize())};
}

/// An allocator also maps memory when it starts, on threads of its own, and for
/// calls that sampling passes over.
static bool isInAllocatorLibrary(uintptr_t Code) {
  using os::LoadedModule;
  const auto Module = LoadedModule::containing(Code);
  return Module && Module != LoadedModule::executable() &&
         !allocatorIsGlibc() &&
         Module == LoadedModule::containing(underlyingMalloc());
}

void noteMapped(AddressRange Range, const Frame &Caller) {
  if (HasBundledAllocator && Thread::isInScope())
    if (const std::optional<Frame> Outer =
            Unwinder::callerOf(Caller, Thread::attached()->Stack))
      TheMappings.noteCallsOfAllocator(Caller.ReturnAddress,
                                       Outer->ReturnAddress);
  const ThreadScope Own;
  if (Own && !isInAllocatorLibrary(Caller.ReturnAddress))
    TheMappings.mapped(*Own, Range, Caller);
}

std::optional<Mappings::Entry> noteUnmapping(AddressRange Range) {
  if (TheMappings.bytes() == 0)
    return std::nullopt;
  const ThreadScope Own;
  return Own ? TheMappings.unmapping(*Own, Range) : std::nullopt;
}

void noteStillMapped(const Mappings::Entry &Old) {
  if (const ThreadScope Own; Own)
    TheMappings.restore(*Own, Old);
}

// Addresses are declared as numbers, which are passed in the same way.

#define MMAP_INTERCEPTOR(Name)                                                 \
  INTERCEPTOR(long, Name, uintptr_t Hint, size_t Size, int Protection,         \
              int Flags, int File, off_t Offset) {                             \
    return trackMap(Size, Protection, Flags, Frame::ofCaller(), [=] {          \
      return NEXT(Name)(Hint, Size, Protection, Flags, File, Offset);          \
    });                                                                        \
  }

MMAP_INTERCEPTOR(mmap)
MMAP_INTERCEPTOR(mmap64)

INTERCEPTOR(int, munmap, uintptr_t Begin, size_t Size) {
  noteUnmapping(pagesAt(Begin, Size));
  return NEXT(munmap)(Begin, Size);
}

INTERCEPTOR(long, mremap, uintptr_t Begin, size_t OldSize, size_t NewSize,
            int Flags, uintptr_t Target) {
  return trackRemap(Begin, OldSize, NewSize, Flags, Frame::ofCaller(), [=] {
    return NEXT(mremap)(Begin, OldSize, NewSize, Flags, Target);
  });
}

INTERCEPTOR(long, sbrk, intptr_t Increment) {
  const long Result = NEXT(sbrk)(Increment);
  const auto Old = static_cast<uintptr_t>(Result);
  if (Result != -1 && Increment > 0)
    noteMapped({Old, Old + Increment}, Frame::ofCaller());
  else if (Result != -1 && Increment < 0)
    noteUnmapping({Old + Increment, Old});
  return Result;
}

} // namespace heapprof::rt
