//===- Pools.cpp - Objects carved from the program's arenas ---------------===//

#include "runtime/tracking/Pools.h"

#include "runtime/support/Lock.h"
#include "runtime/tracking/Detail.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <utility>

namespace heapprof::rt {

using platform::Clock;

/// Which objects end.
struct Pools::Ending {
  /// Where they begin.
  platform::AddressRange Range;
  Clock::Ticks Now;
  Clock::Ticks MinAge = 0;
};

static uint64_t takeAccesses(Thread &Own, const Object &Dead) {
  if (!Detail::isActive())
    return 0;
  const uint64_t Accesses =
      Detail::ended(Own, Dead, /*PlainAccesses=*/0, Usage::Kind::Pool);
  Detail::returnToArena(Dead, Accesses);
  return Accesses;
}

static void retire(Thread &Own, const Object &Dead, uint64_t Accesses,
                   Clock::Ticks Now) {
  Site *Here = Own.PoolSites.noteEnd(Dead);
  if (!Here) {
    Own.PoolSites.forContext(Sites::get(Dead.Site).Context)
        .Ended.Total.Accesses += Accesses;
    return;
  }
  Here->Ended.add({Dead.Size, Accesses, Clock::toNanoseconds(Dead.ageAt(Now))},
                  Own.Memory);
  Here->Ended.Total.Temporary +=
      Here->Id == Dead.Site && Dead.Address == Own.LastFromPool;
  Here->Ended.Total.Migrated += !Dead.wasBornOn(platform::currentCpu());
}

/// Holds the lock of one line's list.
class Pools::Line {
public:
  Line(Leaf &Data, uintptr_t Address)
      : First(headOf(Data, Address)),
        Own(Shards[(Address >> 16) % std::size(Shards)]) {
    Own.Guard.lock();
  }
  Line(const Line &) = delete;
  Line &operator=(const Line &) = delete;
  ~Line() { Own.Guard.unlock(); }

  static std::atomic<Record *> &headOf(Leaf &Data, uintptr_t Address) {
    return Data.Lines[Address % RegionSize / LineSize];
  }

  void add(const Object &New) {
    Record *Fresh = Own.Spare ? std::exchange(Own.Spare, Own.Spare->Next)
                              : Own.Memory.allocate<Record>();
    *Fresh = {New, First.load(std::memory_order_relaxed)};
    First.store(Fresh, std::memory_order_relaxed);
  }

  static bool isEmpty(Leaf &Data, uintptr_t Address) {
    return !headOf(Data, Address).load(std::memory_order_relaxed);
  }

  std::optional<Object> firstIn(platform::AddressRange Range) const {
    std::optional<Object> Found;
    for (const Record *Each = First.load(std::memory_order_relaxed); Each;
         Each = Each->Next)
      if (Range.contains(Each->Live.Address)) {
        Found = Each->Live;
        Range.End = Each->Live.Address;
      }
    return Found;
  }

  template <typename Predicate> void removeIf(Predicate Goes) {
    Record *Head = First.load(std::memory_order_relaxed);
    for (Record **Link = &Head; Record *Each = *Link;) {
      if (Goes(Each->Live))
        *Link = std::exchange(Each->Next, std::exchange(Own.Spare, Each));
      else
        Link = &Each->Next;
    }
    First.store(Head, std::memory_order_relaxed);
  }

  void end(Thread &Ender, const Ending &What) {
    removeIf([&](const Object &Each) {
      if (!What.Range.contains(Each.Address) ||
          Each.ageAt(What.Now) < What.MinAge)
        return false;
      retire(Ender, Each, takeAccesses(Ender, Each), What.Now);
      return true;
    });
  }

  static void forgetRecords() {
    for (Shard &Each : Shards) {
      Each.Spare = nullptr;
      Each.Memory.release();
    }
  }

private:
  struct alignas(platform::CacheLineSize) Shard {
    SpinLock Guard;
    Record *Spare;
    Arena Memory;
  };

  static Shard Shards[64];

  std::atomic<Record *> &First;
  Shard &Own;
};

constinit Pools::Line::Shard Pools::Line::Shards[] = {};

void Pools::start() {
  static SpinLock StartLock;
  const LockGuard Guard(StartLock);
  if (!areInUse())
    Map.start();
  InUse = true;
}

/// An object within another must end first, or that one would take its counts.
/// It begins further up, and comes earlier in a list.
void Pools::end(Thread &Own, const Ending &What) {
  for (uintptr_t End = What.Range.End; End > What.Range.Begin;) {
    const uintptr_t Last = End - 1;
    Leaf *Data = Map.find(Last);
    if (Data && !Line::isEmpty(*Data, Last))
      Line(*Data, Last).end(Own, What);
    End = platform::alignDown(Last, Data ? LineSize : RegionSize);
  }
}

std::optional<Object> Pools::firstIn(platform::AddressRange Range) {
  for (uintptr_t Next = Range.Begin; Next < Range.End;) {
    Leaf *Data = Map.find(Next);
    if (Data && !Line::isEmpty(*Data, Next))
      if (const auto Found = Line(*Data, Next).firstIn(Range))
        return Found;
    Next = platform::alignUp(Next + 1, Data ? LineSize : RegionSize);
  }
  return std::nullopt;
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
    retire(Own, *Dead, Detail::endedAroundOthers(Own, *Dead), What.Now);
  }
}

/// Where those objects begin that an object of \p Size at \p Address covers.
static platform::AddressRange coveredBy(uintptr_t Address, size_t Size) {
  return {Address, Address + std::max<size_t>(Size, 1)};
}

void Pools::allocated(Thread &Own, void *Begin, size_t Size,
                      const platform::Frame &Caller) {
  const World::Update Guard(Own);
  if (!areInUse()) [[unlikely]]
    start();
  const auto Address = reinterpret_cast<uintptr_t>(Begin);
  Site &Here = Own.PoolSites.forStack(Caller, Own.Stack);
  const Clock::Ticks Now = Clock::now();
  // An arena may be reset without a word.
  const Ending Overwritten = {coveredBy(Address, Size), Now};
  if (Detail::isActive())
    endAroundSurvivors(Own, Overwritten);
  end(Own,
      {{platform::alignUp(Address + 1, LineSize), Overwritten.Range.End}, Now});
  Line Objects(Map.findOrCreate(Address), Address);
  Objects.end(Own, Overwritten);
  // The overflow context is part of the heap's totals.
  if (Here.Context == Contexts::Overflow)
    return;
  Here.noteBirth();
  if (Detail::isActive())
    Detail::began(Own, Address, Size, Here, Usage::Kind::Pool);
  Own.LastFromPool = Address;
  Objects.add({.Address = Address,
               .Size = Size,
               .Born = Now,
               .Site = Here.Id,
               .Cpu = platform::currentCpu(),
               .UsesSlack = false});
}

void Pools::freed(Thread &Own, void *Begin) {
  const World::Update Guard(Own);
  const auto Address = reinterpret_cast<uintptr_t>(Begin);
  Leaf *Data = areInUse() ? Map.find(Address) : nullptr;
  if (!Data)
    return;
  Ending What = {{Address, Address + 1}, Clock::now()};
  {
    Line Objects(*Data, Address);
    const std::optional<Object> Dead = Objects.firstIn(What.Range);
    if (!Dead)
      return;
    What.Range = coveredBy(Address, Dead->Size);
    if (What.Range.End <= platform::alignUp(Address + 1, LineSize)) {
      Objects.end(Own, What);
      return;
    }
  }
  end(Own, What);
}

void Pools::endWithin(Thread &Own, const Object &Block, Clock::Ticks Now) {
  end(Own, {{Block.Address, Block.Address + Tracker::extentOf(Block)}, Now});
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
  Line::forgetRecords();
}

} // namespace heapprof::rt
