//===- SampledPaths.cpp - Tracking the objects of a sampled run -----------===//
//
// These take the place of FastPaths.h. Few calls get this far, so they are
// compiled only once.
//
//===----------------------------------------------------------------------===//

#include "runtime/tracking/FastPaths.h"

namespace heapprof::rt {

using os::Clock;

void Tracker::startSampling(uint64_t Bytes) {
  reset();
  TheSamples.start();
  Sampler::start(Bytes);
  Allocated = [](Thread &Own, uintptr_t Address, size_t Size,
                 const arch::Frame &Caller) {
    const World::Update Guard(Own);
    TheTracker.beginSample(Own, Address, Size, Caller);
  };
  Freeing = [](Thread &Own, uintptr_t Address) {
    const World::Update Guard(Own);
    endSample(Own, Address);
  };
}

void Tracker::putSample(const EndingObject &Live) {
  Sample &Place = TheSamples.reserve(Live.Record.Address);
  Census::beforeChanging(Place);
  Place.End = Live.Record.Address + std::max<size_t>(extentOf(Live.Record), 1);
  Place.Seen = Live.Seen;
  Place.Record = Live.Record;
  TheSamples.insert(Place);
}

std::optional<EndingObject> Tracker::takeSample(uintptr_t Address) {
  Sample *Found = TheSamples.find(Address);
  if (!Found)
    return std::nullopt;
  Census::beforeChanging(*Found);
  const EndingObject Taken = {Found->Record, 0, Found->Seen};
  TheSamples.erase(*Found);
  return Taken;
}

Account &Tracker::beginSample(Thread &Own, uintptr_t Address, size_t Size,
                              const arch::Frame &Caller) {
  // The block of one that was freed behind our back cannot be asked its size.
  if (std::optional<EndingObject> Stale = takeSample(Address)) {
    Stale->Record.UsesSlack = false;
    retireSample(Own, *Stale, Clock::now());
  }
  Account &Here = Own.HeapAccounts.forStack(Caller, Own.Stack);
  ThePolicy->begin(Own, {Address, Address + Size}, Here);
  const NameId Name = Own.HeapAccounts.name();
  const Object New = recordOf(Address, Size, Here, Name);
  const SampleCounts Seen = Sampler::weigh(Size);
  admit(Seen.Weight, Own, New, Here, Name);
  putSample({New, 0, Seen});
  return Here;
}

void Tracker::endSample(Thread &Own, uintptr_t Address) {
  std::optional<EndingObject> Dead = takeSample(Address);
  if (!Dead)
    return;
  noteSkippedObjects(Own);
  const Clock::Ticks Now = Clock::now();
  if (Pools::areInUse())
    Pools::endWithin(Own, Dead->Record, Now);
  Dead->Accesses = ThePolicy->end(Own, Dead->Record);
  retireSample(Own, *Dead, Now);
  ThePolicy->release(Dead->Record);
}

void Tracker::retireSample(Thread &Own, const EndingObject &Dead,
                           Clock::Ticks Now) {
  const auto [Weight, Accesses, Error] =
      Sampler::estimate(Dead.Record, Dead.Accesses, Dead.Seen);
  retire(Own, Dead.Record, Accesses, Now, Weight, &Error);
}

} // namespace heapprof::rt
