//===- Pools.cpp - Objects that the program carves from its own arenas ----===//

#include "runtime/tracking/Pools.h"

#include "runtime/support/Lock.h"
#include "runtime/tracking/Detail.h"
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
  bool ArenaHasEnded = false;
};

static void retire(Thread &Own, const Object &Dead, Clock::Ticks Now,
                   bool ArenaHasEnded) {
  uint64_t Accesses = 0;
  if (Detail::isActive()) {
    Accesses = Detail::ended(Own, Dead, /*PlainAccesses=*/0, Usage::Kind::Pool);
    if (!ArenaHasEnded)
      Detail::returnToArena(Dead, Accesses);
  }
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

  const Record *records() const {
    return First.load(std::memory_order_relaxed);
  }

  void end(Thread &Ender, const Ending &What) {
    Record *Head = First.load(std::memory_order_relaxed);
    for (Record **Link = &Head; Record *Each = *Link;) {
      if (!What.Range.contains(Each->Live.Address) ||
          Each->Live.ageAt(What.Now) < What.MinAge) {
        Link = &Each->Next;
        continue;
      }
      retire(Ender, Each->Live, What.Now, What.ArenaHasEnded);
      *Link = std::exchange(Each->Next, std::exchange(Own.Spare, Each));
    }
    First.store(Head, std::memory_order_relaxed);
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

/// Calls \p Visit on each line of \p Range that has objects, while it returns
/// true.
template <typename Visitor>
void Pools::forEachLine(platform::AddressRange Range, Visitor Visit) {
  for (uintptr_t Next = Range.Begin; Next < Range.End;) {
    Leaf *Data = Map.find(Next);
    if (Data && Line::headOf(*Data, Next).load(std::memory_order_relaxed))
      if (Line Objects(*Data, Next); !Visit(Objects))
        return;
    Next = platform::alignUp(Next + 1, Data ? LineSize : RegionSize);
  }
}

void Pools::end(Thread &Own, const Ending &What) {
  forEachLine(What.Range, [&](Line &Objects) {
    Objects.end(Own, What);
    return true;
  });
}

platform::AddressRange Pools::firstIn(platform::AddressRange Range) {
  platform::AddressRange Found = {Range.End, Range.End};
  forEachLine(Range, [&](const Line &Objects) {
    for (const Record *Each = Objects.records(); Each; Each = Each->Next)
      if (const uintptr_t Begin = Each->Live.Address;
          Begin >= Range.Begin && Begin < Found.Begin)
        Found = {Begin, Begin + Each->Live.Size};
    return Found.Begin == Range.End;
  });
  return Found;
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
  const Ending Overwritten = {{Address, Address + std::max<size_t>(Size, 1)},
                              Now};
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
  if (Leaf *Data = areInUse() ? Map.find(Address) : nullptr)
    Line(*Data, Address).end(Own, {{Address, Address + 1}, Clock::now()});
}

void Pools::endWithin(Thread &Own, const Object &Block, Clock::Ticks Now) {
  end(Own, {{Block.Address, Block.Address + Block.Size}, Now});
}

void Pools::endAfterRealloc(Thread &Own, const Object &Block,
                            Clock::Ticks Since) {
  const Clock::Ticks Now = Clock::now();
  end(Own, {{Block.Address, Block.Address + Block.Size},
            Now,
            /*MinAge=*/Now - std::min(Now, Since),
            /*ArenaHasEnded=*/true});
}

void Pools::reset() {
  Map.clear();
  Line::forgetRecords();
}

} // namespace heapprof::rt
