//===- Pools.cpp - Objects carved from the program's arenas ---------------===//

#include "runtime/tracking/Pools.h"

#include "runtime/support/Lock.h"
#include "runtime/tracking/Census.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <iterator>
#include <utility>

namespace heapprof::rt {

using os::Clock;

/// Which objects end.
struct Pools::Ending {
  /// Where they begin.
  AddressRange Range;
  Clock::Ticks Now;
  Clock::Ticks MinAge = 0;
};

static void retire(Thread &Own, const Object &Dead, uint64_t Accesses,
                   Clock::Ticks Now) {
  Account *Here = Own.PoolAccounts.noteEnd(Dead);
  if (!Here) {
    addInheritedAccesses(Own.PoolAccounts, Dead, Accesses, nullptr, Own.Memory);
    return;
  }
  const AccountUpdate Guard(*Here);
  Here->Ended->add(
      {Dead.Size, Accesses, Clock::toNanoseconds(Dead.ageAt(Now)), Now},
      Own.Memory);
  Here->Ended->Total.Temporary += Dead.identity() == Own.LastFromPool;
  Here->Ended->Total.Migrated += !Dead.wasBornOn(os::currentCpu());
}

/// Holds the lock of one line's list. The list is whole after each store, in
/// case another thread forks.
class Pools::Line {
public:
  Line(Leaf &Data, uintptr_t Address)
      : First(Data.headOf(Address)),
        Own(Shards[(Address >> 16) % std::size(Shards)]) {
    Own.Guard.lock();
  }
  Line(const Line &) = delete;
  Line &operator=(const Line &) = delete;
  ~Line() { Own.Guard.unlock(); }

  void add(const Object &New) {
    Record *Fresh = Own.Spare ? std::exchange(Own.Spare, Own.Spare->Next.load())
                              : Own.Memory.allocate<Record>();
    Fresh->Live = New;
    Fresh->Next.store(First, std::memory_order_relaxed);
    First.store(Fresh, std::memory_order_release);
  }

  template <typename Predicate> void removeIf(Predicate Goes) {
    for (std::atomic<Record *> *Link = &First; Record *Each = *Link;) {
      if (!Goes(Each->Live)) {
        Link = &Each->Next;
        continue;
      }
      Link->store(Each->Next, std::memory_order_release);
      Each->Next.store(std::exchange(Own.Spare, Each),
                       std::memory_order_release);
    }
  }

  void end(Thread &Ender, const Ending &What) {
    removeIf([&](const Object &Each) {
      if (!What.Range.contains(Each.Address) ||
          Each.ageAt(What.Now) < What.MinAge)
        return false;
      retire(Ender, Each, ThePolicy->endInPool(Ender, Each), What.Now);
      return true;
    });
  }

  static void forgetRecords() {
    for (Shard &Each : Shards) {
      Each.Spare = nullptr;
      Each.Memory.release();
    }
  }

  static void restartAfterFork() {
    for (Shard &Each : Shards)
      if (Each.Guard.breakAfterFork()) {
        Each.Spare = nullptr;
        Each.Memory = {};
      }
  }

private:
  struct alignas(arch::CacheLineSize) Shard {
    Lock Guard;
    Record *Spare;
    Arena Memory;
  };

  static Shard Shards[64];

  std::atomic<Record *> &First;
  Shard &Own;
};

constinit Pools::Line::Shard Pools::Line::Shards[] = {};

static Lock StartLock;

void Pools::start() {
  const LockGuard Guard(StartLock);
  if (areInUse())
    return;
  Map.start();
  Cards.start();
  InUse = true;
}

void Pools::restartAfterFork() {
  StartLock.breakAfterFork();
  Line::restartAfterFork();
}

/// An object within another must end first, or that one would take its counts.
/// It begins further up, and comes earlier in a list.
void Pools::end(Thread &Own, const Ending &What) {
  const auto EndFrom = [&](const auto &Self, AddressRange Part) -> void {
    Part.Begin = Cards.next(Part);
    if (Part.Begin == Part.End)
      return;
    const uintptr_t Last = alignDown(Part.End - 1, LineSize);
    if (Part.Begin < Last) {
      const uintptr_t Middle =
          alignUp(Part.Begin + ((Last - Part.Begin + 1) / 2), LineSize);
      Self(Self, {Middle, Part.End});
      Self(Self, {Part.Begin, Middle});
    } else if (Leaf &Data = *Map.find(Last); Data.headOf(Last)) {
      Census::beforeChangingPools();
      Line(Data, Last).end(Own, What);
    }
  };
  if (What.Range.Begin < What.Range.End)
    EndFrom(EndFrom, What.Range);
}

std::optional<Object> Pools::firstInLine(uintptr_t Address,
                                         AddressRange Range) {
  std::optional<Object> Found;
  for (const Record *Each = Map.find(Address)->headOf(Address); Each;
       Each = Each->Next)
    if (Range.contains(Each->Live.Address)) {
      Found = Each->Live;
      Range.End = Each->Live.Address;
    }
  return Found;
}

std::optional<Object> Pools::firstIn(AddressRange Range) {
  std::optional<Object> Found;
  if (Range.Begin < Range.End)
    forEachLineIn(Range, [&](uintptr_t Address) {
      const Line Locked(*Map.find(Address), Address);
      return !(Found = firstInLine(Address, Range));
    });
  return Found;
}

std::optional<Object> Pools::firstFrozenIn(AddressRange Range) {
  std::optional<Object> Found;
  if (Range.Begin < Range.End)
    forEachLineIn(Range, [&](uintptr_t Address) {
      return !(Found = firstInLine(Address, Range));
    });
  return Found;
}

/// Ends those objects that hold others which stay, and so keep their counts.
/// Finding these takes locks, so Line::end cannot do it.
void Pools::endAroundSurvivors(Thread &Own, const Ending &What) {
  for (auto Rest = What.Range; const auto Dead = firstIn(Rest);
       Rest.Begin = Dead->Address + 1) {
    if (!firstIn({Rest.End, Dead->Address + Dead->Size}))
      continue;
    Line(*Map.find(Dead->Address), Dead->Address)
        .removeIf(
            [&](const Object &Each) { return Each.Address == Dead->Address; });
    retire(Own, *Dead, ThePolicy->endAroundOthers(Own, *Dead), What.Now);
  }
}

/// Where those objects begin that an object of \p Size at \p Address covers.
static AddressRange coveredBy(uintptr_t Address, size_t Size) {
  return {Address, Address + std::max<size_t>(Size, 1)};
}

void Pools::allocated(Thread &Own, void *Begin, size_t Size,
                      const arch::Frame &Caller) {
  const World::Update Guard(Own);
  if (!areInUse()) [[unlikely]]
    start();
  Census::beforeChangingPools();
  const uintptr_t Address = untagged(Begin);
  Account &Here = Own.PoolAccounts.forStack(Caller, Own.Stack);
  const Clock::Ticks Now = Clock::now();
  // An arena may be reset without a word.
  const Ending Overwritten = {coveredBy(Address, Size), Now};
  if (ThePolicy->countsPoolObjects())
    endAroundSurvivors(Own, Overwritten);
  end(Own, {{alignUp(Address + 1, LineSize), Overwritten.Range.End}, Now});
  Line Objects(Map.findOrCreate(Address), Address);
  Objects.end(Own, Overwritten);
  // The overflow context is part of the heap's totals.
  if (Here.Context == Contexts::Overflow)
    return;
  {
    const AccountUpdate AccountGuard(Here);
    Here.noteBirth();
  }
  ThePolicy->beginInPool(Own, {Address, Address + Size}, Here);
  const Object New = {.Address = Address,
                      .Size = Size,
                      .Born = Now,
                      .Account = Here.Id,
                      .Cpu = os::currentCpu(),
                      .UsesSlack = false};
  Own.LastFromPool = New.identity();
  Cards.mark(Address, 1);
  Objects.add(New);
}

void Pools::freed(Thread &Own, void *Begin) {
  const World::Update Guard(Own);
  const uintptr_t Address = untagged(Begin);
  Leaf *Data = areInUse() ? Map.find(Address) : nullptr;
  if (!Data)
    return;
  Census::beforeChangingPools();
  Ending What = {{Address, Address + 1}, Clock::now()};
  {
    Line Objects(*Data, Address);
    const std::optional<Object> Dead = firstInLine(Address, What.Range);
    if (!Dead)
      return;
    What.Range = coveredBy(Address, Dead->Size);
    if (What.Range.End <= alignUp(Address + 1, LineSize)) {
      Objects.end(Own, What);
      return;
    }
  }
  end(Own, What);
}

void Pools::endWithin(Thread &Own, const Object &Block, Clock::Ticks Now) {
  const AddressRange Range = {Block.Address,
                              Block.Address + TheTracker.extentOf(Block)};
  end(Own, {Range, Now});
  Cards.unmarkWithin(Range);
}

void Pools::endAfterRealloc(Thread &Own, const Object &Block,
                            Clock::Ticks Since) {
  const Clock::Ticks Now = Clock::now();
  end(Own, {{Block.Address, Block.Address + Block.Size},
            Now,
            /*MinAge=*/Now - std::min(Now, Since)});
}

void Pools::reset() {
  Map.clear();
  Cards.clear();
  Line::forgetRecords();
}

} // namespace heapprof::rt
