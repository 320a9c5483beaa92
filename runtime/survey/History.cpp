//===- History.cpp - When moments and readings are taken ------------------===//

#include "runtime/survey/History.h"

#include "runtime/tracking/Alarm.h"
#include "runtime/tracking/Mappings.h"

#include <algorithm>

namespace heapprof::rt {

using os::Clock;

constexpr uint64_t MiB = uint64_t{1} << 20;
/// A reading holds up a call to the allocator for some milliseconds for each
/// GiB. A process that is larger than this has only those of its dumps.
constexpr uint64_t MaxBytesToRead = 4096 * MiB;

uint64_t liveHeapBytes() {
  const Thread *Own = Thread::attached();
  return std::max<int64_t>(ThePeak.live(Own ? Own->UnpublishedBytes : 0), 0) +
         ThePeak.inherited();
}

static uint64_t mostBytesHeld() {
  return ThePeak.highest() + ThePeak.inherited() + TheMappings.highestBytes();
}

History::Ticks History::periodOf(Ticks Cost, Ticks Now) const {
  // A tick is about a nanosecond.
  constexpr Ticks Second = 1000000000;
  return std::max(200 * Cost, std::min((Now - Start) / 128, Second));
}

void History::restart(Ticks Now) {
  Heap.clear();
  Resident.clear();
  Start = Now;
  NextMoment = Now + periodOf(Moments::cost(), Now);
  NextReading = Now + periodOf(Resident.cost(), Now);
  PeakWhenRead = 0;
  MayReadEarly = true;
  TheAlarm.set(std::min(NextMoment, NextReading));
}

void History::catchUpOnMoments(Ticks Unchanged) {
  const Ticks Now = Clock::now();
  if (Now < NextMoment)
    return;
  Heap.take(std::min(std::max(NextMoment, Unchanged), Now));
  NextMoment = Now + periodOf(Moments::cost(), Now);
}

void History::catchUp(Ticks Unchanged) {
  catchUpOnMoments(Unchanged);
  if (Clock::now() >= NextReading) {
    read();
    const Ticks Now = Clock::now();
    NextReading = Now + periodOf(Resident.cost(), Now);
    MayReadEarly = true;
  }
  TheAlarm.set(std::min(NextMoment, NextReading));
}

void History::read() {
  if (!TheOptions.ResidentTimeline ||
      Resident.latest().Resident + Resident.latest().Profiler > MaxBytesToRead)
    return;
  os::tryWithDescriptors([&] {
    TheMappings.dropThoseOfAllocators();
    os::PageMap Pages;
    Pages.limitSkipping(1024 * MiB);
    Resident.take(liveHeapBytes(), Pages);
    return 0;
  });
}

bool History::wantsReadingBefore(uint64_t Releasing) const {
  const uint64_t Held = liveHeapBytes() + TheMappings.bytes();
  if (MayReadEarly && Releasing >= std::max(MiB, Held / 8))
    return true;
  const uint64_t Most = mostBytesHeld();
  return Most > PeakWhenRead + (PeakWhenRead / 16) &&
         Most + Releasing > Held + std::max(MiB, Most / 32);
}

void History::readBeforeRelease() {
  PeakWhenRead = mostBytesHeld();
  MayReadEarly = false;
  read();
}

} // namespace heapprof::rt
