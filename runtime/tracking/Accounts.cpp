//===- Accounts.cpp - A thread's figures for each context -----------------===//

#include "runtime/tracking/Accounts.h"

#include "runtime/support/Diagnostics.h"
#include "runtime/tracking/Census.h"

#include <utility>

namespace heapprof::rt {

void Account::clear() {
  FreedElsewhere = 0;
  Allocated = FreedHere = 0;
  Newest = {};
  Bytes = {};
  Closed = {};
  if (Ended)
    Ended->clear();
  if (Details)
    ThePolicy->clear(*Details);
}

static std::atomic_ref<uint32_t> firstAccountOf(ContextId Context) {
  return std::atomic_ref(Contexts::All[Context].FirstAccount);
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
    firstAccountOf(Context) = lastAccountOf(Context) = 0;
  All.clearForTesting();
  Aliases.clearForTesting();
  AllFigures.clearForTesting();
  FirstOwn = 1;
  IsForked = false;
}

Account *Accounts::sharedAccountOf(ContextId Context) {
  const uint32_t Id = lastAccountOf(Context).load(std::memory_order_acquire);
  return !isInherited(Id) && All[Id].isShared() ? &All[Id] : nullptr;
}

Account *Accounts::firstIfOwnedBy(const AccountCache &Owner,
                                  ContextId Context) {
  const uint32_t Id = firstAccountOf(Context).load(std::memory_order_acquire);
  return Id >= FirstOwn && All[Id].Owner == &Owner ? &All[Id] : nullptr;
}

Account &Accounts::create(AccountCache *Owner, ContextId Context, NameId Name) {
  if (All.size() == MaxAccounts)
    die("the tables are full of what this process's ancestors left in them");
  if (All.size() == 0)
    All.appendWith([](Account &, uint32_t) {});
  return All[All.appendWith([&](Account &New, uint32_t Id) {
    New.Owner = Owner;
    New.Id = Id;
    New.Context = Context;
    New.Name = Name;
    if (!Owner)
      New.Ended = &AllFigures[AllFigures.append({})];
  })];
}

OpenFigures &Accounts::newFigures() {
  const LockGuard Guard(AppendLock);
  return AllFigures[AllFigures.append({})];
}

Account &Accounts::choose(AccountCache &Owner, ContextId Context) {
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
  if (IsFirst)
    firstAccountOf(Context).store(New.Id, std::memory_order_release);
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
  if (Account *First = TheAccounts.firstIfOwnedBy(*this, Context))
    return *First;
  Account &Chosen = TheAccounts.choose(*this, Context);
  if (!Chosen.isShared() && !TheAccounts.firstIfOwnedBy(*this, Context))
    ByContext.insert({Context}, &Chosen);
  return Chosen;
}

void AccountCache::closeOldest() {
  // This bounds how often an account can be closed.
  constexpr uint64_t BusyFrom = 128;
  Account &Oldest = *OldestOpen;
  OpenFigures *const Freed = Oldest.Ended;
  OldestOpen = Freed->OpenedNext;
  --NumQueued;
  if (Oldest.Allocated + Freed->Total.Objects >= BusyFrom)
    return;
  const std::optional<PackedFigures> Packed = PackedFigures::of(*Freed);
  if (!Packed)
    return;

  // The figures are whole at each step, for the dump after a fault.
  Oldest.Closed = *Packed;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Oldest.Ended = nullptr;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Freed->NextSpare = std::exchange(Spares, Freed);
}

void AccountCache::open(Account &Here) {
  constexpr uint32_t MaxQueued = 2048;
  // A tally may point to what a close would overwrite.
  while (NumQueued >= MaxQueued && !Census::exists())
    closeOldest();
  OpenFigures *const Open = Spares ? std::exchange(Spares, Spares->NextSpare)
                                   : &TheAccounts.newFigures();
  *Open = {Here.Closed.unpack(), /*OpenedNext=*/nullptr, /*NextSpare=*/nullptr};
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Here.Ended = Open;

  (NumQueued++ == 0 ? OldestOpen : NewestOpen->Ended->OpenedNext) = &Here;
  NewestOpen = &Here;
}

void AccountCache::forgetStacks() {
  Generation = Contexts::generation();
  // No later walk may follow the unwind rules of an earlier generation.
  std::atomic_thread_fence(std::memory_order_acquire);
  Current.restart(mix(Generation, CommonFlags));
  Recent.forget();
  ByStack.clear();
  Chooser.forget();
}

Account &AccountCache::walk(const arch::Frame &Caller, AddressRange Stack) {
  if (Generation != Contexts::generation()) [[unlikely]]
    forgetStacks();
  const StackKey Key = {Current.identify(Caller, Stack, TheOptions.MaxFrames)};
  Account *Known = ByStack.lookup(Key);
  if (Known) {
    Recent.offer(Caller, Stack, *Known);
    return *Known;
  }
  if (!Current.isCurrent())
    Current.update(Caller, Stack, TheOptions.MaxFrames);
  return forNewStack(Key);
}

Account &AccountCache::forNewStack(StackKey Key) {
  const std::optional<ContextId> Known = KnownStacks::find(Key);
  const ContextId Context =
      Known ? *Known : Chooser.choose(Current, CommonFlags);
  const bool IsMerged = (Contexts::All[Context].Flags &
                         (raw::Context::Folded | raw::Context::Overflow)) != 0;
  if (!Known && !IsMerged)
    KnownStacks::add(Key, Context);

  Account &Found = forContext(Context);
  if (Found.isShared())
    return Found;
  if (IsMerged)
    ByStack.insertMerged(Key, Found);
  else
    ByStack.insertWhole(Key, Found);
  return Found;
}

} // namespace heapprof::rt
