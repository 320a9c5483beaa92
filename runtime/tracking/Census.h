//===- Census.h - Copies one moment of a running program --------*- C++ -*-===//
//
// A dump shows every object as live or as ended, never as both or neither. But
// going through millions of them takes too long to keep the world stopped. So
// the world stops only to fix the moment, and the rest is copied on write.
//
// Each account, each page of the object table, each sample, and the pool
// objects as a whole, have a *claim*, which lets exactly one thread copy them.
// The *taker* of the census goes through all of them. A thread that wants to
// change one first becomes a *helper*, and copies it itself, or waits for
// whoever has claimed it.
//
// Counters are not held still. An object's accesses are those up to when it is
// copied.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_CENSUS_H
#define HEAPPROF_RUNTIME_TRACKING_CENSUS_H

#include "runtime/support/Lock.h"
#include "runtime/tracking/HeapIndex.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/SampleTable.h"
#include "runtime/tracking/Tally.h"
#include "runtime/tracking/Timeline.h"

#include <atomic>

namespace heapprof::rt {

class Thread;

class Census {
public:
  /// Which objects of a forked child's ancestors are to be in the index.
  enum class Inherited : bool { NearOwnObjects, All };

  /// The caller must be the one who may stop the world.
  static Census &take(Inherited Wanted = Inherited::NearOwnObjects);
  /// Frees the census and its result.
  void release();

  Tally &result() { return Main; }
  /// As far as the threads have seen it, up to the moment.
  Series &history() { return *History; }
  HeapIndex &index() { return *Index; }
  /// False if a thread was stuck within the runtime, so that the few objects it
  /// was working on may be missing or counted twice.
  bool isExact() const { return !GaveUp; }

  /// Whether one has been taken and not released.
  static bool exists() { return Exists.load(std::memory_order_acquire); }

  // Within a World::Update, these come before any change to what they name.

  static bool isInProgress() {
    return Current.load(std::memory_order_relaxed) != nullptr;
  }
  /// Only while one is in progress.
  static void beforeChanging(const ObjectTable::Page &Records);
  static void beforeChanging(Sample &Place);
  static void beforeChanging(Account &Here);
  static void beforeChangingPools();

  static void abandonAfterFork() {
    Current = nullptr;
    Exists = false;
  }

private:
  enum class Role : bool { Taker, Helper };

  void begin();
  void end();
  void addThread(Thread &Each);
  void copy(const ObjectTable::Page &Records, Role Who);
  void copy(Sample &Place, Role Who);
  void copy(Account &Here, Role Who);
  void copyPools(Role Who);
  void copyHeap(Role Who);

  template <typename Function>
  void once(std::atomic<uint32_t> &Claim, Role Who, Function Copy);

  static inline std::atomic<Census *> Current;
  static inline std::atomic<bool> Exists;

  /// Differs from that of every earlier census, and is not 0.
  uint32_t Number = 0;
  /// Accounts from here on are newer than the moment.
  uint32_t EndOfAccounts = 0;
  std::atomic<uint32_t> PoolsClaim = 0;
  std::atomic<bool> HeapIsCopied = false;
  std::atomic<bool> GaveUp = false;
  Series *History = nullptr;
  HeapIndex *Index = nullptr;
  Inherited Indexed = Inherited::NearOwnObjects;
  /// The taker's, which thus never keeps a helper waiting for a lock.
  Tally Main;
  Tally Helped;
  Lock HelpedLock;
};

/// Spans any change to an account's figures, and opens them.
class [[nodiscard]] AccountUpdate {
public:
  [[gnu::always_inline]] explicit AccountUpdate(Account &Here) : Here(Here) {
    if (Census::isInProgress() || Here.isShared() || !Here.Ended) [[unlikely]]
      enterSlowly(Here);
  }
  AccountUpdate(const AccountUpdate &) = delete;
  AccountUpdate &operator=(const AccountUpdate &) = delete;
  [[gnu::always_inline]] ~AccountUpdate() {
    if (Here.isShared()) [[unlikely]]
      leaveShared(Here);
  }

private:
  [[clang::preserve_most]] static void enterSlowly(Account &Here);
  [[clang::preserve_most]] static void leaveShared(Account &Here);

  Account &Here;
};

/// For an object that ends in another process than the one that allocated it.
inline void addInheritedAccesses(AccountCache &Cache, const Object &Dead,
                                 uint64_t Accesses,
                                 const raw::Uncertainty *Error, Arena &Memory) {
  if (Accesses == 0)
    return;
  Account &Here = Cache.forContext(TheAccounts.get(Dead.Account).Context);
  const AccountUpdate Guard(Here);
  Here.Ended->Total.Accesses += Accesses;
  if (Error)
    Here.Ended->addError(Error->ofAccesses(), Memory);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_CENSUS_H
