//===- Extensions.cpp - jemalloc's non-standard functions -----------------===//
//
// These follow hints, and keep hinted blocks out of caches that would hand them
// to another class. Those that only pass a call on are here so that a program
// links without -ljemalloc.
//
//===----------------------------------------------------------------------===//

#include "allocator/Backend.h"

using namespace heapprof::alloc;
using namespace heapprof::alloc::je;

/// Runs a form of mallctl, which may have bound the thread to another arena.
template <typename Control, typename... Ts>
static int runControl(const Control &Form, size_t NewSize, Ts... Arguments) {
  int Error = 0;
  {
    const ControlScope Scope;
    Error = Form(Arguments..., NewSize);
    if (Scope.isNested())
      return Error;
  }
  if (Error == 0 && NewSize == sizeof(unsigned))
    thread::noteBinding();
  return Error;
}

// NOLINTBEGIN(*-identifier-naming,*-parameter-name)

EXPORT void *mallocx(size_t Size, int Flags) noexcept {
  const Slot Where = currentSlot();
  if (isPlain(Where))
    return Real.Mallocx(Size, Flags);
  if (Flags == 0 && SlotStates[Where].FastFlags)
    return allocateIn</*Zeroed=*/false>(Where, Size);
  return place(Size, Flags);
}

EXPORT void *rallocx(void *Block, size_t Size, int Flags) noexcept {
  return isPlain(currentSlot()) && slotOf(Block) == 0
             ? Real.Rallocx(Block, Size, Flags)
             : replace(Block, Size, Flags);
}

EXPORT size_t xallocx(void *Block, size_t Size, size_t Extra,
                      int Flags) noexcept {
  const Slot Where = slotOf(Block);
  const size_t Old = Where != 0 ? Real.Sallocx(Block, 0) : 0;
  const size_t New = jemalloc().Xallocx(Block, Size, Extra, Flags);
  if (Where != 0 && New != Old)
    thread::account(Where, static_cast<ptrdiff_t>(New - Old));
  return New;
}

EXPORT void dallocx(void *Block, int Flags) noexcept {
  if (const Slot Where = slotOf(Block))
    deallocateIn(Where, Block);
  else
    jemalloc().Dallocx(Block, Flags);
}

EXPORT void sdallocx(void *Block, size_t Size, int Flags) noexcept {
  if (const Slot Where = slotOf(Block))
    deallocateIn(Where, Block);
  else
    jemalloc().Sdallocx(Block, Size, Flags);
}

EXPORT size_t sallocx(const void *Block, int Flags) noexcept {
  return jemalloc().Sallocx(Block, Flags);
}

EXPORT size_t nallocx(size_t Size, int Flags) noexcept {
  return jemalloc().Nallocx(Size, Flags);
}

EXPORT int mallctl(const char *Name, void *Old, size_t *OldSize, void *New,
                   size_t NewSize) noexcept {
  return runControl(jemalloc().Mallctl, NewSize, Name, Old, OldSize, New);
}

EXPORT int mallctlbymib(const size_t *Mib, size_t Length, void *Old,
                        size_t *OldSize, void *New, size_t NewSize) noexcept {
  return runControl(jemalloc().ByMib, NewSize, Mib, Length, Old, OldSize, New);
}

EXPORT int mallctlnametomib(const char *Name, size_t *Mib,
                            size_t *Length) noexcept {
  return jemalloc().NameToMib(Name, Mib, Length);
}

EXPORT void malloc_stats_print(Printer *Print, void *Context,
                               const char *Options) noexcept {
  const ControlScope Scope;
  jemalloc().PrintStats(Print, Context, Options);
}

// NOLINTEND(*-identifier-naming,*-parameter-name)
