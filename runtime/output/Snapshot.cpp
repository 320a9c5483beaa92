//===- Snapshot.cpp - The run's figures at one moment ---------------------===//

#include "runtime/output/Snapshot.h"

#include "runtime/tracking/Contexts.h"
#include "runtime/tracking/Sites.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <algorithm>

namespace heapprof::rt {

using platform::Clock;

Snapshot::Snapshot() {
  World::stop();
  Time = Clock::now();
  const uint32_t NumContexts = Contexts::All.size();
  NumNodes = Contexts::Nodes.size();
  NumModules = Contexts::Modules.size();
  Totals = {Memory.allocate<ContextTotals>(NumContexts), NumContexts};
  addEndedObjects();
  addLiveObjects();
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
    Sum.Overlaps += Each.Overlaps;
    Sum.Growths += Each.Growths;
    Sum.GrownFromBytes += Each.GrownFromBytes;
    Sum.BytesAtPeak += Each.Bytes.at(Highest);
    Sum.AllocatingThreads += Each.Allocated != 0;
  });
}

void Snapshot::addLiveObjects() {
  Tracker::forEachLiveObject([&](const Object &Live, uint64_t Accesses) {
    ContextTotals &Sum = Totals[Sites::get(Live.Site).Context];
    if (Sites::isInherited(Live.Site)) {
      Sum.All.Total.Accesses += Accesses;
      return;
    }
    Sum.All.add({Live.Size, Accesses, Clock::toNanoseconds(Live.ageAt(Time))},
                Memory);
    ++Sum.LiveObjects;
    Sum.LiveBytes += Live.Size;
  });
}

void Snapshot::copyTimeline() {
  int64_t Live = 0;
  for (const ContextTotals &Sum : Totals)
    Live += static_cast<int64_t>(Sum.LiveBytes);
  History = Memory.allocate<Series>();
  *History = Timeline::shared();
  History->extend(Time, Live);
  Thread::forEach([&](const Thread &Each) { Each.History.addTo(*History); });
}

/// With one thread this only adds up the shares. With more, they were not taken
/// at quite the same moment, and the threads may have hidden a higher peak.
void Snapshot::settlePeak() {
  uint64_t LiveBytes = 0;
  for (ContextTotals &Sum : Totals) {
    const auto Most = static_cast<int64_t>(
        std::min<uint64_t>(Sum.All.Total.Bytes, INT64_MAX));
    Sum.BytesAtPeak = std::clamp<int64_t>(Sum.BytesAtPeak, 0, Most);
    PeakBytes += Sum.BytesAtPeak;
    LiveBytes += Sum.LiveBytes;
  }
  if (LiveBytes <= PeakBytes)
    return;
  PeakBytes = LiveBytes;
  for (ContextTotals &Sum : Totals)
    Sum.BytesAtPeak = static_cast<int64_t>(Sum.LiveBytes);
}

} // namespace heapprof::rt
