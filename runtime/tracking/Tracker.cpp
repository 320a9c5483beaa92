//===- Tracker.cpp - Follows objects from birth to end --------------------===//

#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/FastPaths.h"
#include "runtime/tracking/Mappings.h"

#include <utility>

namespace heapprof::rt {

using os::Clock;

uint64_t Tracker::admitSample(Object New) {
  Sampler::noteBirth(New.Address);
  return Sampler::weightOf(New);
}

[[gnu::noinline]] void Tracker::retireSample(Thread &Own, Object Dead,
                                             uint64_t Accesses,
                                             Clock::Ticks Now) {
  Sampler::noteEnd(Dead.Address);
  if (Sampler::hasSkippedSinceSample())
    Own.LastAllocated = 0;
  retireAs(Sampler::weightOf(Dead), Own, Dead, Accesses, Now);
}

void Tracker::retireStaleObject(Thread &Own, Object Stale) {
  // The block is no longer there to be asked for its size.
  Stale.UsesSlack = false;
  const Clock::Ticks Now = Clock::now();
  if (Pools::areInUse())
    Pools::endWithin(Own, Stale, Now);
  retire(Own, Stale, ThePolicy->end(Own, Stale), Now);
}

void Tracker::insertDeferredOf(Thread &Stopped) { insertDeferred(Stopped); }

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

void Tracker::reallocating(Thread &Own, void *Block) {
  const World::Update Guard(Own);
  HEAPPROF_ASSERT(!Own.Reallocating);
  const auto Old = take(Own, reinterpret_cast<uintptr_t>(Block));
  if (!Old)
    return;
  Own.ReallocatingSince = Pools::areInUse() ? Clock::now() : 0;
  // Afterwards their counts may have the allocator's copy, or be overwritten.
  if (Own.ReallocatingSince != 0 && ThePolicy->countsPoolObjects())
    Pools::endWithin(Own, *Old, std::exchange(Own.ReallocatingSince, 0));
  Own.Reallocating = {*Old, ThePolicy->beforeRealloc(Own, *Old)};
}

void Tracker::reallocated(Thread &Own, void *New, size_t Size,
                          const arch::Frame &Caller) {
  const World::Update Guard(Own);
  const auto Address = reinterpret_cast<uintptr_t>(New);
  const std::optional<EndingObject> Old = std::exchange(Own.Reallocating, {});
  if (Old) {
    if (Own.ReallocatingSince != 0) [[unlikely]]
      Pools::endAfterRealloc(Own, Old->Record, Own.ReallocatingSince);
    ThePolicy->afterRealloc(Own, Old->Record, {Address, Address + Size});
    retire(Own, Old->Record, Old->Accesses, Clock::now());
  }
  if (!New)
    return;
  Account &Here = begin(*ThePolicy, Own, Address, Size, Caller);
  if (Old && Old->Record.Size < Size) {
    const AccountUpdate Guard(Here);
    ++Here.Ended.Total.Growths;
    Here.Ended.Total.GrownFromBytes += Old->Record.Size;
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
  if (auto *Known = UsableSizeOf.load(std::memory_order_relaxed);
      Known != UsableSize &&
      (Known || !UsableSizeOf.compare_exchange_strong(Known, UsableSize)))
    return;
  std::optional<Object> Live = Objects.find(reinterpret_cast<uintptr_t>(Block));
  if (!Live || Live->UsesSlack ||
      !ThePolicy->extend(*Live, std::max(UsableSize(Block), Live->Size)))
    return;
  Live->UsesSlack = true;
  placeFor(Live->Address, Live->Size).fill(*Live);
}

void Tracker::reset() {
  HEAPPROF_ASSERT(TheWorld.isStopped() || os::isSingleThreaded());
  Pools::reset();
  Objects.clear();
  TheMappings.reset();
  TheAccounts.forEach([](Account &Each) { Each.clear(); });
  Thread::forEach([](Thread &Each) {
    Each.UnpublishedBytes = 0;
    std::fill_n(Each.ByName, TheThreadNames.size(), Thread::Volume());
    Each.Deferred.reset();
    Each.Reallocating.reset();
    if (Each.Details)
      ThePolicy->reset(*Each.Details);
  });
  ThePeak.reset();
}

void Tracker::restartTimeline(Clock::Ticks Now) {
  Thread::forEach([](Thread &Each) { Each.History = {}; });
  Timeline::restartShared(Now);
}

/// The parent's other threads were not stopped, as they might have held locks
/// that `fork` needs. So each part mends what those may have left half done.
void Tracker::restartAfterFork() {
  TheWorld.resume();
  Census::abandonAfterFork();
  Contexts::restartAfterFork();
  KnownStacks::restartAfterFork();
  Pools::restartAfterFork();
  TheMappings.restartAfterFork();
  TheThreadNames.restartAfterFork();
  // Only a process with a single thread defers inserts.
  Thread *const Own = Thread::attached();
  if (Own)
    insertDeferred(*Own);
  ThePeak.restartAfterFork(Own ? Own->UnpublishedBytes : 0);
  Objects.restartAfterFork();
  ThePolicy->restartAfterFork();
  TheAccounts.restartAfterFork();
  Thread::restartAfterFork();
}

void Tracker::stopForTesting() {
  Pools::reset();
  Objects.stopForTesting();
  TheAccounts.stopForTesting();
  Thread::stopForTesting();
  ThePeak.reset();
  DefersInserts = false;
  ThePolicy = nullptr;
}

} // namespace heapprof::rt
