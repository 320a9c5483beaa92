//===- Tracker.cpp - Follows objects from birth to end --------------------===//

#include "runtime/tracking/Tracker.h"

#include "runtime/counting/ByteCounting.h"
#include "runtime/os/Clock.h"
#include "runtime/shadow/granules/GranuleCounts.h"
#include "runtime/tracking/Census.h"
#include "runtime/tracking/Pools.h"
#include "runtime/tracking/World.h"

#include <utility>

namespace heapprof::rt {

using os::Clock;

static std::atomic<size_t (*)(void *)> UsableSizeOf;

[[gnu::always_inline]] size_t Tracker::extentOf(const Object &Live) {
  if (Live.UsesSlack) [[unlikely]]
    return UsableSizeOf.load()(reinterpret_cast<void *>(Live.Address));
  return Live.Size;
}

static Granules granulesOf(const Object &Live) {
  return Granules::covering(Live.Address, Tracker::extentOf(Live));
}

uint64_t Tracker::accessesOf(const Object &Live) {
  return GranuleCounts::sum(granulesOf(Live));
}

[[gnu::always_inline]] static inline void
changeLiveBytes(Thread &Own, Account &Here, int64_t Bytes, Clock::Ticks Now) {
  Peak::change(Here.Bytes, Own.UnpublishedBytes, Bytes);
  Own.History.note(Now, Peak::live(Own.UnpublishedBytes), Bytes);
}

[[gnu::always_inline]] static inline void retireAs(uint64_t Weight, Thread &Own,
                                                   const Object &Dead,
                                                   uint64_t Accesses,
                                                   Clock::Ticks Now) {
  Account *Here = Own.HeapAccounts.noteEnd(Dead);
  if (!Here) [[unlikely]] {
    addInheritedAccesses(Own.HeapAccounts, Dead, Accesses * Weight);
    return;
  }
  const AccountUpdate Guard(*Here);
  changeLiveBytes(Own, *Here, -static_cast<int64_t>(Dead.Size * Weight), Now);
  Here->Ended.add(
      {Dead.Size, Accesses, Clock::toNanoseconds(Dead.ageAt(Now)), Weight},
      Own.Memory);
  Here->Ended.Total.Temporary +=
      Dead.identity() == Own.LastAllocated ? Weight : 0;
  Here->Ended.Total.Migrated += Dead.wasBornOn(os::currentCpu()) ? 0 : Weight;
}

[[gnu::noinline]] static void
retireSample(Thread &Own, Object Dead, uint64_t Accesses, Clock::Ticks Now) {
  Sampler::noteEnd(Dead.Address);
  if (Sampler::hasSkippedSinceSample())
    Own.LastAllocated = 0;
  retireAs(Sampler::weightOf(Dead), Own, Dead, Accesses, Now);
}

/// Counts an object that has left the table.
[[gnu::always_inline]] static inline void
retire(Thread &Own, const Object &Dead, uint64_t Accesses, Clock::Ticks Now) {
  if (Sampler::isActive()) [[unlikely]]
    retireSample(Own, Dead, Accesses, Now);
  else
    retireAs(1, Own, Dead, Accesses, Now);
}

/// Returns the bytes that it stands for.
[[gnu::noinline]] static uint64_t admitSample(Object New) {
  Sampler::noteBirth(New.Address);
  return New.Size * Sampler::weightOf(New);
}

/// Returns the accesses of \p Block, of which the shadow has \p Counted.
[[gnu::noinline]] static uint64_t endContents(Thread &Own, const Object &Block,
                                              uint64_t Counted,
                                              Clock::Ticks Now) {
  if (Pools::areInUse())
    Pools::endWithin(Own, Block, Now);
  return Detail::isActive()
             ? Detail::ended(Own, Block, Counted, Usage::Kind::Heap)
             : Counted;
}

[[gnu::always_inline]] void Tracker::insertDeferred(Thread &Own) {
  if (!Own.Deferred)
    return;
  const Object &New = *Own.Deferred;
  const ObjectTable::Place Home = Own.DeferredPlace;
  // Whatever was there has lost its counts to the new object.
  if (Home.isTaken()) [[unlikely]]
    retire(Own, Home.takeOccupant(New.Address), /*Accesses=*/0, New.Born);
  Home.fill(New);
  Own.Deferred.reset();
}

void Tracker::stopDeferringInserts(Thread &Own) {
  const World::Update Guard(Own);
  if (DefersInserts)
    DefersInserts = false;
  insertDeferred(Own);
}

void Tracker::showToCensus(uintptr_t Address) {
  if (const std::optional<Object> Live = Objects.find(Address))
    Census::beforeChanging(Objects.pageFor(Address, Live->Size));
}

/// The caller may then change the record.
[[gnu::always_inline]] inline ObjectTable::Place
Tracker::placeFor(uintptr_t Address, size_t Size) {
  if (Census::isInProgress()) [[unlikely]]
    Census::beforeChanging(Objects.pageFor(Address, Size));
  return Objects.placeFor(Address, Size);
}

[[gnu::always_inline]] inline std::optional<Object>
Tracker::take(Thread &Own, uintptr_t Address) {
  if (Own.Deferred && Own.Deferred->Address == Address)
    return std::exchange(Own.Deferred, {});
  if (Census::isInProgress()) [[unlikely]]
    showToCensus(Address);
  return Objects.take(Address);
}

[[gnu::always_inline]] inline Account &
Tracker::begin(Thread &Own, void *Block, size_t Size,
               const arch::Frame &Caller) {
  const auto Address = reinterpret_cast<uintptr_t>(Block);
  const ObjectTable::Place Home = placeFor(Address, Size);
  Home.prefetch();
  GranuleCounts::prefetch(Address);
  if (Detail::isActive()) [[unlikely]]
    ByteCounts::prefetch(Address);
  Account &Here = Own.HeapAccounts.forStack(Caller, Own.Stack);

  insertDeferred(Own);
  const bool Late = DefersInserts && os::isSingleThreaded();
  if (!Late && Home.isTaken()) [[unlikely]]
    retireStaleObject(Own, Home.takeOccupant(Address));
  if (Detail::isActive()) [[unlikely]]
    Detail::began(Own, Address, Size, Here, Usage::Kind::Heap);
  else
    GranuleCounts::clear(Granules::covering(Address, Size));
  const Object New = {.Address = Address,
                      .Size = Size,
                      .Born = Clock::now(),
                      .Account = Here.Id,
                      .Cpu = os::currentCpu(),
                      .UsesSlack = false};
  const uint64_t Bytes = Sampler::isActive() ? admitSample(New) : Size;
  Own.LastAllocated = New.identity();
  {
    const AccountUpdate Guard(Here);
    Here.noteBirth();
    changeLiveBytes(Own, Here, static_cast<int64_t>(Bytes), New.Born);
  }
  if (Late) {
    Own.Deferred = New;
    Own.DeferredPlace = Home;
  } else {
    Home.fill(New);
  }
  return Here;
}

void Tracker::allocated(Thread &Own, void *Block, size_t Size,
                        const arch::Frame &Caller) {
  const World::Update Guard(Own);
  begin(Own, Block, Size, Caller);
}

/// The object was freed behind the runtime's back.
void Tracker::retireStaleObject(Thread &Own, Object Stale) {
  // The block is no longer there to be asked for its size.
  Stale.UsesSlack = false;
  const Clock::Ticks Now = Clock::now();
  retire(Own, Stale, endContents(Own, Stale, accessesOf(Stale), Now), Now);
}

void Tracker::freeing(Thread &Own, void *Block) {
  const World::Update Guard(Own);
  const auto Address = reinterpret_cast<uintptr_t>(Block);
  GranuleCounts::prefetch(Address);
  Objects.prefetch(Address);
  if (Detail::isActive()) [[unlikely]]
    ByteCounts::prefetch(Address);
  const Clock::Ticks Now = Clock::now();
  const std::optional<Object> Dead = take(Own, Address);
  if (!Dead)
    return;
  const Granules Range = granulesOf(*Dead);
  uint64_t Accesses = GranuleCounts::sum(Range);
  if (Pools::areInUse() || Detail::isActive()) [[unlikely]]
    // The copy lets the usual path keep Dead in registers.
    Accesses = endContents(Own, Object(*Dead), Accesses, Now);
  retire(Own, *Dead, Accesses, Now);
  GranuleCounts::release(Range);
}

void Tracker::reallocating(Thread &Own, void *Block) {
  const World::Update Guard(Own);
  const auto Old = take(Own, reinterpret_cast<uintptr_t>(Block));
  if (!Old)
    return;
  Own.Reallocating = {*Old, accessesOf(*Old)};
  Own.ReallocatingSince = Pools::areInUse() ? Clock::now() : 0;
  if (Detail::isActive()) [[unlikely]] {
    // Afterwards their counts may have the allocator's copy, or be overwritten.
    if (Own.ReallocatingSince != 0)
      Pools::endWithin(Own, *Old, std::exchange(Own.ReallocatingSince, 0));
    Own.ReallocatingUse.clear();
    Own.Reallocating->Accesses =
        Detail::read(*Old, Own.Reallocating->Accesses, Usage::Kind::Heap,
                     Own.ReallocatingUse, Own.Memory);
  }
}

void Tracker::reallocated(Thread &Own, void *New, size_t Size,
                          const arch::Frame &Caller) {
  const World::Update Guard(Own);
  const std::optional<EndingObject> Old = std::exchange(Own.Reallocating, {});
  if (Old && Own.ReallocatingSince != 0) [[unlikely]]
    Pools::endAfterRealloc(Own, Old->Record, Own.ReallocatingSince);
  if (Old && Detail::isActive()) [[unlikely]]
    Detail::reallocated(Own, Old->Record, reinterpret_cast<uintptr_t>(New),
                        Size);
  if (Old)
    retire(Own, Old->Record, Old->Accesses, Clock::now());
  if (!New)
    return;
  Account &Here = begin(Own, New, Size, Caller);
  if (Old && Old->Record.Size < Size) {
    const AccountUpdate Guard(Here);
    ++Here.Growths;
    Here.GrownFromBytes += Old->Record.Size;
  }
}

void Tracker::reallocationFailed(Thread &Own) {
  const World::Update Guard(Own);
  if (const std::optional<EndingObject> Old =
          std::exchange(Own.Reallocating, {}))
    placeFor(Old->Record.Address, Old->Record.Size).fill(Old->Record);
}

void Tracker::slackRevealed(Thread &Own, void *Block,
                            size_t (*UsableSize)(void *)) {
  const World::Update Guard(Own);
  insertDeferred(Own);
  if (UsableSizeOf.load(std::memory_order_relaxed) != UsableSize)
    UsableSizeOf = UsableSize;
  const auto Address = reinterpret_cast<uintptr_t>(Block);
  std::optional<Object> Live = Objects.find(Address);
  if (!Live || Live->UsesSlack)
    return;
  const uintptr_t End = granulesOf(*Live).end();
  const size_t Usable = std::max(UsableSize(Block), Live->Size);
  const uintptr_t SlackEnd = Granules::covering(Address, Usable).end();
  if (SlackEnd > End)
    GranuleCounts::clear({End, SlackEnd - End});
  if (Detail::isActive())
    ByteCounts::clear(Address + Live->Size, Usable - Live->Size);
  else if (SlackEnd == End)
    return;
  Live->UsesSlack = true;
  placeFor(Address, Live->Size).fill(*Live);
}

void Tracker::reset() {
  Pools::reset();
  Objects.clear();
  Accounts::forEach([](Account &Each) { Each.clear(); });
  Thread::forEach([](Thread &Each) {
    Each.UnpublishedBytes = 0;
    Each.Deferred.reset();
    Each.Reallocating.reset();
    Each.Untyped = {};
  });
  Peak::reset();
}

void Tracker::restartTimeline(Clock::Ticks Now) {
  Thread::forEach([](Thread &Each) { Each.History = {}; });
  Timeline::restartShared(Now);
}

/// The parent's other threads were not stopped, as they might have held locks
/// that `fork` needs. So each part mends what those may have left half done.
void Tracker::restartAfterFork() {
  World::resume();
  Census::abandonAfterFork();
  Contexts::restartAfterFork();
  KnownStacks::restartAfterFork();
  Pools::restartAfterFork();
  // Only a process with a single thread has an object that is not filed.
  if (Thread *Own = Thread::attached())
    insertDeferred(*Own);
  Objects.restartAfterFork();
  GranuleCounts::restartAfterFork();
  if (Detail::isActive())
    ByteCounts::restartAfterFork();
  Accounts::restartAfterFork();
  Thread::restartAfterFork();
  Peak::reset();
}

} // namespace heapprof::rt
