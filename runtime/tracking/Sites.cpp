//===- Sites.cpp - A thread's figures for each context --------------------===//

#include "runtime/tracking/Sites.h"

#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"

namespace heapprof::rt {

void Site::clear() {
  FreedElsewhere = 0;
  Allocated = FreedHere = Overlaps = 0;
  Bytes = {};
  Ended.clear();
}

Site *Sites::create(const SiteCache &Owner, ContextId Context) {
  constexpr size_t KeptForOverflow = size_t{1} << 18;
  static Lock AppendLock;
  const LockGuard Guard(AppendLock);

  if (Context != Contexts::Overflow && All.size() >= MaxSites - KeptForOverflow)
    return nullptr;
  if (All.size() == MaxSites)
    die("more than ", KeptForOverflow, " threads are allocating at once");
  if (All.size() == 0)
    All.appendWith([](Site &, uint32_t) {});
  return &All[All.appendWith([&](Site &New, uint32_t Id) {
    New.Owner = &Owner;
    New.Id = Id;
    New.Context = Context;
  })];
}

Site &SiteCache::forContext(ContextId Context) {
  for (;; Context = Contexts::Overflow) {
    if (Site *Known = ByContext.lookup({Context}))
      return *Known;
    if (Site *New = Sites::create(*this, Context)) {
      ByContext.insert({Context}, New);
      return *New;
    }
  }
}

Site &SiteCache::forNewStack(platform::Frame Caller,
                             platform::AddressRange Stack, StackKey Key) {
  if (!ReturnAddresses)
    ReturnAddresses =
        static_cast<uintptr_t *>(mapOrDie(FrameLimit::Max * sizeof(uintptr_t)));
  size_t Depth = 0;
  const bool Complete = platform::Unwinder::walk(
      Caller, Stack, TheOptions.MaxFrames,
      [&](uintptr_t Pc) { ReturnAddresses[Depth++] = Pc; });
  Site &Found =
      forContext(Contexts::intern({ReturnAddresses, Depth}, Complete));

  // Stacks of unloaded code, and overflowing ones, must not pile up.
  if (Generation != Contexts::generation() ||
      ByStack.size() > 2 * TheOptions.MaxContexts + 1024) {
    ByStack.clear();
    Generation = Contexts::generation();
  }
  ByStack.insert(Key, &Found);
  return Found;
}

} // namespace heapprof::rt
