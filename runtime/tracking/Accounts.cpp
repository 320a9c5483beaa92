//===- Accounts.cpp - A thread's figures for each context -----------------===//

#include "runtime/tracking/Accounts.h"

#include "runtime/support/Diagnostics.h"

namespace heapprof::rt {

/// How many stacks a thread remembers beyond one for each context.
static constexpr size_t SpareStacks = size_t{1} << 15;

void Account::clear() {
  FreedElsewhere = 0;
  Allocated = FreedHere = 0;
  Bytes = {};
  Ended.clear();
  if (Details)
    ThePolicy->clear(*Details);
}

static std::atomic_ref<uint32_t> lastAccountOf(ContextId Context) {
  return std::atomic_ref(Contexts::All[Context].LastAccount);
}

void Accounts::restartAfterFork() {
  AppendLock.breakAfterFork();
  FirstOwn = std::max(All.size(), 1U);
  IsForked = true;
}

void Accounts::stopForTesting() {
  for (ContextId Context = 0; Context < Contexts::All.size(); ++Context)
    lastAccountOf(Context) = 0;
  All.clearForTesting();
  Aliases.clearForTesting();
  FirstOwn = 1;
  IsForked = false;
}

Account *Accounts::sharedAccountOf(ContextId Context) {
  const uint32_t Id = lastAccountOf(Context).load(std::memory_order_acquire);
  return !isInherited(Id) && All[Id].isShared() ? &All[Id] : nullptr;
}

Account &Accounts::create(const AccountCache *Owner, ContextId Context,
                          NameId Name) {
  if (All.size() == MaxAccounts)
    die("the tables are full of what this process's ancestors left in them");
  if (All.size() == 0)
    All.appendWith([](Account &, uint32_t) {});
  return All[All.appendWith([&](Account &New, uint32_t Id) {
    New.Owner = Owner;
    New.Id = Id;
    New.Context = Context;
    New.Name = Name;
  })];
}

Account &Accounts::choose(const AccountCache &Owner, ContextId Context) {
  constexpr uint32_t SharedUsesPerNewAccount = 64;
  constexpr size_t KeptForOverflow = 1024;
  // The rest is enough for a shared account in every context.
  const bool MayHaveOwn =
      All.size() < MaxAccounts - ContextLimit::Max - KeptForOverflow;
  Account *Shared = sharedAccountOf(Context);
  if (Shared && (!MayHaveOwn || ++Shared->Uses % SharedUsesPerNewAccount != 0))
    return *Shared;
  if (All.size() >= MaxAccounts - KeptForOverflow &&
      Context != Contexts::Overflow)
    return choose(Owner, Contexts::Overflow);

  const LockGuard Guard(AppendLock);
  if (Shared)
    return create(&Owner, Context, Owner.name());
  if (Account *MadeMeanwhile = sharedAccountOf(Context))
    return *MadeMeanwhile;
  const bool IsFirst = isInherited(lastAccountOf(Context));
  Account &New =
      create(IsFirst && MayHaveOwn ? &Owner : nullptr, Context, Owner.name());
  lastAccountOf(Context).store(New.Id, std::memory_order_release);
  return New;
}

uint32_t Accounts::aliasFor(Account &Here, NameId Name) {
  for (uint32_t Id = Here.NewestAlias; Id != 0;
       Id = Aliases[Id - MaxAccounts].Older)
    if (nameOf(Id) == Name)
      return Id;
  // Two threads of one name may both get here, which does no harm.
  const LockGuard Guard(AppendLock);
  if (!namesAreExact())
    return Here.Id;
  return Here.NewestAlias =
             MaxAccounts + Aliases.append({Here.Id, Here.NewestAlias, Name});
}

Account &AccountCache::forContext(ContextId Context) {
  if (Account *Known = ByContext.lookup({Context}))
    return *Known;
  Account &Chosen = TheAccounts.choose(*this, Context);
  if (!Chosen.isShared())
    ByContext.insert({Context}, &Chosen);
  return Chosen;
}

ContextId AccountCache::contextOf(std::span<const uintptr_t> Addresses,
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
    return Contexts::intern(Addresses, Flags);

  Recursion *Family = ByFoldedStack.lookup({Hash});
  if (!Family) {
    Family = Recursions.allocate<Recursion>();
    ByFoldedStack.insert({Hash}, Family);
  }
  if (Family->NumStacks < Recursion::MaxExactStacks) {
    ++Family->NumStacks;
    return Contexts::intern(Addresses, Flags);
  }
  if (Family->Folded == Contexts::Overflow)
    Family->Folded =
        Contexts::intern({Folded, End}, Flags | raw::Context::Folded);
  return Family->Folded;
}

ContextId AccountCache::contextOf(arch::Frame Caller, AddressRange Stack) {
  if (!Scratch)
    Scratch = static_cast<uintptr_t *>(
        mapOrDie(2 * FrameLimit::Max * sizeof(uintptr_t)));
  size_t Depth = 0;
  const bool Complete =
      Unwinder::walk(Caller, Stack, TheOptions.MaxFrames,
                     [&](uintptr_t Pc) { Scratch[Depth++] = Pc; });
  return contextOf({Scratch, Depth},
                   CommonFlags | (Complete ? 0 : raw::Context::Truncated));
}

Account &AccountCache::walk(arch::Frame Caller, AddressRange Stack) {
  uint64_t Hash = mix(Contexts::generation(), CommonFlags);
  const bool Complete =
      Unwinder::walk(Caller, Stack, TheOptions.MaxFrames,
                     [&](uintptr_t Pc) { Hash = mix(Hash, Pc); });
  const StackKey Key = {Hash + Complete};
  Account *Known = ByStack.lookup(Key);
  if (!Known)
    return forNewStack(Caller, Stack, Key);
  Recent.offer(Caller, Stack, *Known);
  return *Known;
}

Account &AccountCache::forNewStack(arch::Frame Caller, AddressRange Stack,
                                   StackKey Key) {
  // Stacks of unloaded code, and overflowing ones, must not pile up.
  if (Generation != Contexts::generation() ||
      ByFoldedStack.size() > TheOptions.MaxContexts + SpareStacks) {
    Recent.forget();
    ByStack.clear();
    ByFoldedStack.clear();
    Recursions.release();
    Generation = Contexts::generation();
  }

  const std::optional<ContextId> Known = KnownStacks::find(Key);
  const ContextId Context = Known ? *Known : contextOf(Caller, Stack);
  // Endlessly many stacks can lead to a folded context, or to the overflow one.
  const bool HasManyStacks =
      (Contexts::All[Context].Flags &
       (raw::Context::Folded | raw::Context::Overflow)) != 0;
  if (!Known && !HasManyStacks)
    KnownStacks::add(Key, Context);

  Account &Found = forContext(Context);
  if (!Found.isShared() &&
      (!HasManyStacks || ByStack.size() < ByContext.size() + SpareStacks))
    ByStack.insert(Key, &Found);
  return Found;
}

} // namespace heapprof::rt
