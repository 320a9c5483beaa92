//===- Accounts.h - A thread's figures for each context ---------*- C++ -*-===//
//
// An account is one context as one thread sees it. An object is counted in full
// when it ends, at the account of the thread that ends it, so no thread writes
// another's figures. A dump adds up the accounts of each context.
//
// An account for every thread in every context would take too much memory. So
// only the first thread in a context gets one at once. The others use a
// *shared* account, under a lock, and get their own if they keep coming back.
//
// Most contexts of a large program see a few objects and are then left alone.
// So an account's figures are *open* only while it is in use. When a thread has
// opened many, the one that has been open longest is *closed*: its figures are
// packed, and their memory goes to the next. A busy account stays open.
//
// An object's record has no room for the name of its thread, so the account has
// one. A thread of another name puts an *alias* of the account in the record,
// which is an ID with a name and no figures.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_ACCOUNTS_H
#define HEAPPROF_RUNTIME_TRACKING_ACCOUNTS_H

#include "runtime/arch/Arch.h"
#include "runtime/stacks/CallStack.h"
#include "runtime/stacks/ContextChooser.h"
#include "runtime/stacks/Contexts.h"
#include "runtime/stacks/KnownStacks.h"
#include "runtime/stacks/Unwinder.h"
#include "runtime/support/HashMap.h"
#include "runtime/support/Lock.h"
#include "runtime/support/Options.h"
#include "runtime/support/StableArray.h"
#include "runtime/tracking/CountingPolicy.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/Object.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/PackedFigures.h"
#include "runtime/tracking/Peak.h"
#include "runtime/tracking/StackMap.h"
#include "runtime/tracking/StackMemo.h"
#include "runtime/tracking/ThreadNames.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

class AccountCache;

struct Account;

struct alignas(arch::CacheLineSize) OpenFigures : Figures {
  /// The next in its thread's queue of accounts to close.
  Account *OpenedNext;
  OpenFigures *NextSpare;
};

/// Has a cache line for each kind of use.
struct Account {
  // What other threads write.
  std::atomic<uint64_t> FreedElsewhere;
  /// The same as Ended, while the account is closed.
  PackedFigures Closed;

  // What they read.
  /// Null if the account is shared.
  AccountCache *Owner;
  uint32_t Id;
  ContextId Context;
  /// See Census.h.
  std::atomic<uint32_t> Claim;
  /// These two are for a shared account.
  Lock Guard;
  std::atomic<uint32_t> Uses;
  /// Or 0.
  std::atomic<uint32_t> NewestAlias;
  NameId Name;
  /// Is set before FreedElsewhere first changes.
  std::atomic<bool> AnyFreedElsewhere;

  // The owner's.
  alignas(arch::CacheLineSize) uint64_t Allocated;
  uint64_t FreedHere;
  /// Where its newest object was put, if that is the object table.
  ObjectTable::Place Newest;
  Peak::Share Bytes;
  CountDetails *Details;
  /// The objects that have ended here, and the counters of Metrics.def. This is
  /// null while the account is closed, which it never is in an AccountUpdate.
  OpenFigures *Ended;

  bool isShared() const { return Owner == nullptr; }

  Figures figures() const { return Ended ? Figures(*Ended) : Closed.unpack(); }

  /// Whether any object that it allocated is live.
  bool hasLiveObject() const {
    if (!AnyFreedElsewhere.load(std::memory_order_relaxed)) [[likely]]
      return Allocated != FreedHere;
    // A look at FreedElsewhere takes its line from the threads that free.
    return Newest.hasObjectOf(Id) ||
           Allocated - FreedHere !=
               FreedElsewhere.load(std::memory_order_relaxed);
  }

  /// The new object must not be in \p Home yet.
  void noteBirth(ObjectTable::Place Home = {}) {
    Ended->Total.Overlaps += hasLiveObject();
    ++Allocated;
    Newest = Home;
  }

  void clear();
};

static_assert(sizeof(Account) == 3 * arch::CacheLineSize);

/// The accounts of all threads.
class Accounts {
public:
  // These three also take the ID of an alias.

  Account &get(uint32_t Id) { return All[resolve(Id)]; }
  NameId nameOf(uint32_t Id) const {
    return Id < MaxAccounts ? All[Id].Name : Aliases[Id - MaxAccounts].Name;
  }
  /// Whether an account was made before this process was forked.
  bool isInherited(uint32_t Id) const { return resolve(Id) < FirstOwn; }

  /// What to put in the record of an object that a thread of that name makes.
  [[gnu::always_inline]] uint32_t idFor(Account &Here, NameId Name) {
    return Here.Name == Name ? Here.Id : aliasFor(Here, Name);
  }
  /// False if the aliases ran out, so that some objects have the wrong name.
  bool namesAreExact() const { return Aliases.size() < MaxAliases; }

  /// Whether this process has anything to report that is not its parent's.
  bool anyAreOwn() const { return !IsForked || All.size() > FirstOwn; }
  void restartAfterFork();
  void stopForTesting();
  /// Later accounts will have this ID or a higher one.
  uint32_t nextId() const { return All.size(); }

  /// Visits the accounts that are not inherited.
  template <typename Visitor> void forEach(Visitor Visit) {
    for (uint32_t Id = FirstOwn; Id < All.size(); ++Id)
      Visit(All[Id]);
  }

  /// The context's first account in this process, if \p Owner has that one.
  Account *firstIfOwnedBy(const AccountCache &Owner, ContextId Context);

  /// For a thread without an account in the context. It gets a new one of its
  /// own, or else the shared one.
  Account &choose(AccountCache &Owner, ContextId Context);

  OpenFigures &newFigures();

private:
  static constexpr size_t NumIds = size_t{1} << Object::AccountBits;
  static constexpr size_t MaxAliases = NumIds / 4;
  static constexpr size_t MaxAccounts = NumIds - MaxAliases;

  struct Alias {
    uint32_t Of;
    /// Another alias of the same account, or 0.
    uint32_t Older;
    NameId Name;
  };

  uint32_t resolve(uint32_t Id) const {
    if (Id >= MaxAccounts) [[unlikely]]
      return Aliases[Id - MaxAccounts].Of;
    return Id;
  }
  [[clang::preserve_most]] uint32_t aliasFor(Account &Here, NameId Name);
  Account *sharedAccountOf(ContextId Context);
  Account &create(AccountCache *Owner, ContextId Context, NameId Name);

  /// Account 0 is not used.
  StableArray<Account, MaxAccounts> All;
  /// Their IDs begin at MaxAccounts.
  StableArray<Alias, MaxAliases> Aliases;
  StableArray<OpenFigures, MaxAccounts> AllFigures;
  Lock AppendLock;
  uint32_t FirstOwn = 1;
  bool IsForked = false;
};

inline constinit Accounts TheAccounts;

/// Finds one thread's accounts.
class AccountCache {
public:
  /// \p Flags are those of raw::Context that all of its contexts have.
  explicit AccountCache(uint32_t Flags = 0) : CommonFlags(Flags) {}
  [[gnu::always_inline]] Account &forStack(const arch::Frame &Caller,
                                           const AddressRange &Stack) {
    if (Generation == Contexts::generation()) [[likely]]
      if (Account *Known = Recent.find(Caller)) [[likely]]
        return *Known;
    return walk(Caller, Stack);
  }

  Account &forContext(ContextId Context);

  /// Returns this thread's account for the context of an object that it ends,
  /// or null if the object was inherited.
  [[gnu::always_inline]] Account *noteEnd(const Object &Dead) {
    Account &Home = TheAccounts.get(Dead.Account);
    if (Home.Owner == this) [[likely]] {
      HEAPPROF_ASSERT(Home.FreedHere < Home.Allocated);
      ++Home.FreedHere;
      return &Home;
    }
    if (TheAccounts.isInherited(Dead.Account))
      return nullptr;
    if (!Home.AnyFreedElsewhere.load(std::memory_order_relaxed))
      Home.AnyFreedElsewhere = true;
    Home.FreedElsewhere.fetch_add(1, std::memory_order_relaxed);
    return &forContext(Home.Context);
  }

  /// Opens one of its accounts that is closed.
  void open(Account &Here);

  /// The cache is to serve another thread.
  void changeStack() {
    Recent.forget();
    Current.forget();
  }

  /// The name of its thread, which any thread may change.
  NameId name() const { return Name.load(std::memory_order_relaxed); }
  void setName(NameId New) { Name = New; }

private:
  Account &walk(const arch::Frame &Caller, AddressRange Stack);
  /// For the stack that Current has.
  Account &forNewStack(StackKey Key);
  void forgetStacks();
  /// Takes the oldest account off the queue, and closes it if it can.
  void closeOldest();

  /// That of the entries that are keyed by a stack. At first it is none.
  uint64_t Generation = UINT64_MAX;
  std::atomic<NameId> Name = ThreadNames::Initial;
  StackMemo Recent;
  CallStack Current;
  StackMap ByStack;
  /// The accounts of its own that are not the first of their context.
  HashMap<NumberKey, Account *> ByContext;
  /// The queue of accounts to close.
  Account *OldestOpen = nullptr;
  Account *NewestOpen = nullptr;
  /// The memory of the figures that it has closed.
  OpenFigures *Spares = nullptr;
  uint32_t NumQueued = 0;
  uint32_t CommonFlags;
  ContextChooser Chooser;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_ACCOUNTS_H
