//===- Tracker.cpp - Follows objects from birth to end --------------------===//

#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/FastPaths.h"
#include "runtime/tracking/Mappings.h"

#include <utility>

namespace heapprof::rt {

using os::Clock;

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

std::optional<EndingObject> Tracker::takeAny(Thread &Own, uintptr_t Address) {
  if (Sampler::isActive())
    return takeSample(Address);
  const std::optional<Object> Taken = take(Own, Address);
  return Taken ? std::optional(EndingObject{*Taken, 0}) : std::nullopt;
}

void Tracker::putBack(const EndingObject &Live) {
  if (Sampler::isActive())
    putSample(Live);
  else
    placeFor(Live.Record.Address, Live.Record.Size).fill(Live.Record);
}

void Tracker::reallocating(Thread &Own, void *Block) {
  const World::Update Guard(Own);
  HEAPPROF_ASSERT(!Own.Reallocating);
  auto Old = takeAny(Own, untagged(Block));
  if (!Old)
    return;
  noteSkippedObjects(Own);
  Own.ReallocatingSince = Pools::areInUse() ? Clock::now() : 0;
  // Afterwards their counts may have the allocator's copy, or be overwritten.
  if (Own.ReallocatingSince != 0 && ThePolicy->countsPoolObjects())
    Pools::endWithin(Own, Old->Record, std::exchange(Own.ReallocatingSince, 0));
  Old->Accesses = ThePolicy->beforeRealloc(Own, Old->Record);
  Own.Reallocating = Old;
}

void Tracker::reallocated(Thread &Own, void *New, size_t Size,
                          const arch::Frame &Caller) {
  const World::Update Guard(Own);
  const uintptr_t Address = untagged(New);
  const uint64_t OldSize =
      Own.Reallocating ? Own.Reallocating->Record.Size : Size;
  if (const std::optional<EndingObject> &Old = Own.Reallocating) {
    if (Own.ReallocatingSince != 0) [[unlikely]]
      Pools::endAfterRealloc(Own, Old->Record, Own.ReallocatingSince);
    ThePolicy->afterRealloc(Own, Old->Record, {Address, Address + Size});
    if (Sampler::isActive())
      retireSample(Own, *Old, Clock::now());
    else
      retire(Own, Old->Record, Old->Accesses, Clock::now());
    Own.Reallocating.reset();
  }
  if (!New)
    return;
  Account &Here = Sampler::isActive()
                      ? beginSample(Own, Address, Size, Caller)
                      : begin(*ThePolicy, Own, Address, Size, Caller);
  if (OldSize < Size) {
    const AccountUpdate Guard(Here);
    ++Here.Ended->Total.Growths;
    Here.Ended->Total.GrownFromBytes += OldSize;
  }
}

void Tracker::reallocationFailed(Thread &Own) {
  const World::Update Guard(Own);
  if (const std::optional<EndingObject> Old =
          std::exchange(Own.Reallocating, {}))
    putBack(*Old);
}

void Tracker::slackRevealed(Thread &Own, void *Block,
                            size_t (*UsableSize)(void *)) {
  const World::Update Guard(Own);
  insertDeferred(Own);
  if (auto *Known = UsableSizeOf.load(std::memory_order_relaxed);
      Known != UsableSize &&
      (Known || !UsableSizeOf.compare_exchange_strong(Known, UsableSize)))
    return;
  const uintptr_t Address = untagged(Block);
  std::optional<Object> Live = Objects.find(Address);
  const Sample *Sampled =
      Sampler::isActive() ? TheSamples.find(Address) : nullptr;
  if (Sampled)
    Live = Sampled->Record;
  if (!Live || Live->UsesSlack)
    return;
  const size_t Usable = std::max(UsableSize(Block), Live->Size);
  // A sample ends at its last byte, and not at the end of a granule.
  if (!ThePolicy->extend(*Live, Usable) && (!Sampled || Usable == Live->Size))
    return;
  Live->UsesSlack = true;
  const std::optional<EndingObject> Taken =
      Sampled ? takeSample(Address) : std::nullopt;
  putBack({*Live, 0, Taken ? Taken->Seen : SampleCounts()});
}

void Tracker::reset() {
  HEAPPROF_ASSERT(TheWorld.isStopped() || os::isSingleThreaded());
  Pools::reset();
  Objects.clear();
  TheSamples.clear();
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
  TheSamples.restartAfterFork();
  if (Sampler::isActive())
    Sampler::restartAfterFork();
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
