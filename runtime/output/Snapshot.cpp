//===- Snapshot.cpp - The run's figures at one moment ---------------------===//

#include "runtime/output/Snapshot.h"

#include "runtime/tracking/Contexts.h"
#include "runtime/tracking/Detail.h"
#include "runtime/tracking/Pools.h"
#include "runtime/tracking/Sites.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <algorithm>

namespace heapprof::rt {

using platform::Clock;

static void settleTypes(std::span<Snapshot::ContextTotals> Totals) {
  for (ContextId Id = 0; Id < Totals.size(); ++Id) {
    Snapshot::ContextTotals &Sum = Totals[Id];
    const detail::Type *Shape = Detail::typeOf(Id);
    if (Sum.Bytewise->TypedObjects == Sum.All.Total.Objects)
      Sum.Type = Shape;
    if (Sum.Type == Shape)
      Sum.NumOffsets = Sum.Bytewise->finish(Shape);
    else
      Sum.UsageFlags = raw::Usage::NoOffsets;
  }
}

Snapshot::Snapshot() {
  const ByteCounts::Reading Meanwhile;
  World::stop();
  Time = Clock::now();
  const uint32_t NumContexts = Contexts::All.size();
  NumNodes = Contexts::Nodes.size();
  NumModules = Contexts::Modules.size();
  Totals = {Memory.allocate<ContextTotals>(NumContexts), NumContexts};
  if (Detail::isActive())
    for (ContextTotals &Sum : Totals)
      Sum.Bytewise = Memory.allocate<Usage>();
  addEndedObjects();
  addLiveObjects();
  if (Detail::isActive())
    settleTypes(Totals);
  copyTimeline();
  World::resume();
  settlePeak();
  History->settle(static_cast<int64_t>(PeakBytes));
}

void Snapshot::addEndedObjects() {
  const int64_t Highest = Peak::highest();
  Sites::forEach([&](const Site &Each) {
    ContextTotals &Sum = Totals[Each.Context];
    Sum.All.merge(Each.Ended, Memory);
    if (Each.Bytewise)
      Sum.Bytewise->add(*Each.Bytewise, Memory);
    Sum.Overlaps += Each.Overlaps;
    Sum.Growths += Each.Growths;
    Sum.GrownFromBytes += Each.GrownFromBytes;
    Sum.BytesAtPeak += Each.Bytes.at(Highest);
    Sum.AllocatingThreads += Each.Allocated != 0;
  });
}

static bool isPool(size_t Id) {
  return (Contexts::All[Id].Flags & raw::Context::Pool) != 0;
}

void Snapshot::countLiveObject(const Object &Live, uint64_t Accesses,
                               Usage::Kind Which) {
  const bool IsPool = Which == Usage::Kind::Pool;
  const uint64_t Weight =
      Sampler::isActive() && !IsPool ? Sampler::weightOf(Live) : 1;
  ContextTotals &Sum = Totals[Sites::get(Live.Site).Context];
  if (Sites::isInherited(Live.Site)) {
    Sum.All.Total.Accesses += Accesses * Weight;
    return;
  }
  Sum.All.add(
      {Live.Size, Accesses, Clock::toNanoseconds(Live.ageAt(Time)), Weight},
      Memory);
  Sum.LiveObjects += Weight;
  Sum.LiveBytes += Live.Size * Weight;
  LiveHeapBytes += IsPool ? 0 : Live.Size * Weight;
}

void Snapshot::addLiveObject(const Object &Live, uint64_t Accesses,
                             Usage::Kind Which) {
  if (Detail::isActive()) {
    Usage &Sum = *Totals[Sites::get(Live.Site).Context].Bytewise;
    Accesses = Detail::read(Live, Accesses, Which, Sum, Memory);
    // While it is unused, it adds nothing to the fields whatever its type.
    Sum.TypedObjects += Accesses == 0 && Detail::awaitsType(Live);
  }
  countLiveObject(Live, Accesses, Which);
}

void Snapshot::addLiveObjects() {
  using enum Usage::Kind;
  Pools::forEachLiveObject(
      [&](const Object &Live) { addLiveObject(Live, 0, Pool); });
  Tracker::forEachLiveObject([&](const Object &Live, uint64_t Accesses) {
    addLiveObject(Live, Accesses, Heap);
  });
  Thread::forEach([&](const Thread &Each) {
    if (!Each.Reallocating)
      return;
    const auto &[Live, Accesses] = *Each.Reallocating;
    if (Detail::isActive())
      Totals[Sites::get(Live.Site).Context].Bytewise->add(Each.ReallocatingUse,
                                                          Memory);
    countLiveObject(Live, Accesses, Heap);
  });
}

void Snapshot::copyTimeline() {
  History = Memory.allocate<Series>();
  *History = Timeline::shared();
  History->extend(Time, static_cast<int64_t>(LiveHeapBytes));
  Thread::forEach([&](const Thread &Each) { Each.History.addTo(*History); });
}

/// With one thread this only adds up the shares. With more, they were not taken
/// at quite the same moment, and the threads may have hidden a higher peak.
void Snapshot::settlePeak() {
  for (ContextTotals &Sum : Totals) {
    const auto Most = static_cast<int64_t>(
        std::min<uint64_t>(Sum.All.Total.Bytes, INT64_MAX));
    Sum.BytesAtPeak = std::clamp<int64_t>(Sum.BytesAtPeak, 0, Most);
    PeakBytes += Sum.BytesAtPeak;
  }
  if (LiveHeapBytes <= PeakBytes)
    return;
  PeakBytes = LiveHeapBytes;
  for (size_t Id = 0; Id < Totals.size(); ++Id)
    Totals[Id].BytesAtPeak =
        isPool(Id) ? 0 : static_cast<int64_t>(Totals[Id].LiveBytes);
}

} // namespace heapprof::rt
