//===- Sites.cpp - A thread's figures for each context --------------------===//

#include "runtime/tracking/Sites.h"

#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"

namespace heapprof::rt {

/// How many stacks a thread remembers beyond one for each context.
static constexpr size_t SpareStacks = size_t{1} << 15;

void Site::clear() {
  FreedElsewhere = 0;
  Allocated = FreedHere = Overlaps = Growths = GrownFromBytes = 0;
  Bytes = {};
  Ended.clear();
  if (Bytewise)
    Bytewise->clear();
}

Site *Sites::create(const SiteCache &Owner, ContextId Context) {
  constexpr size_t KeptForOverflow = size_t{1} << 18;
  static SpinLock AppendLock;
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

Site &SiteCache::forAddresses(std::span<const uintptr_t> Addresses,
                              uint32_t Flags) {
  uintptr_t *const Folded = Scratch + FrameLimit::Max;
  uintptr_t *End = Folded;
  uint64_t Hash = mix(Generation, Flags + 1);
  for (const uintptr_t Address : Addresses) {
    if (std::find(Folded, End, Address) == End) {
      *End++ = Address;
      Hash = mix(Hash, Address);
    }
  }
  if (Folded + Addresses.size() == End)
    return forContext(Contexts::intern(Addresses, Flags));

  Recursion *Family = ByFoldedStack.lookup({Hash});
  if (!Family) {
    Family = Recursions.allocate<Recursion>();
    ByFoldedStack.insert({Hash}, Family);
  }
  if (Family->NumStacks < Recursion::MaxExactStacks) {
    ++Family->NumStacks;
    return forContext(Contexts::intern(Addresses, Flags));
  }
  if (!Family->Folded)
    Family->Folded = &forContext(
        Contexts::intern({Folded, End}, Flags | raw::Context::Folded));
  return *Family->Folded;
}

Site &SiteCache::walk(platform::Frame Caller, platform::AddressRange Stack) {
  uint64_t Hash = Contexts::generation();
  const bool Complete =
      platform::Unwinder::walk(Caller, Stack, TheOptions.MaxFrames,
                               [&](uintptr_t Pc) { Hash = mix(Hash, Pc); });
  const StackKey Key = {Hash + Complete};
  Site *Known = ByStack.lookup(Key);
  if (!Known)
    return forNewStack(Caller, Stack, Key);
  Recent.offer(Caller, Stack, *Known);
  return *Known;
}

Site &SiteCache::forNewStack(platform::Frame Caller,
                             platform::AddressRange Stack, StackKey Key) {
  // Stacks of unloaded code, and overflowing ones, must not pile up.
  if (Generation != Contexts::generation() ||
      ByFoldedStack.size() > TheOptions.MaxContexts + SpareStacks) {
    Recent.forget();
    ByStack.clear();
    ByFoldedStack.clear();
    Recursions.release();
    Generation = Contexts::generation();
  }

  if (!Scratch)
    Scratch = static_cast<uintptr_t *>(
        mapOrDie(2 * FrameLimit::Max * sizeof(uintptr_t)));
  size_t Depth = 0;
  const bool Complete =
      platform::Unwinder::walk(Caller, Stack, TheOptions.MaxFrames,
                               [&](uintptr_t Pc) { Scratch[Depth++] = Pc; });
  Site &Found = forAddresses(
      {Scratch, Depth}, CommonFlags | (Complete ? 0 : raw::Context::Truncated));

  // Endlessly many stacks can lead to a folded context, or to the overflow one.
  const bool IsShared = (Contexts::All[Found.Context].Flags &
                         (raw::Context::Folded | raw::Context::Overflow)) != 0;
  if (!IsShared || ByStack.size() < ByContext.size() + SpareStacks)
    ByStack.insert(Key, &Found);
  return Found;
}

} // namespace heapprof::rt
