//===- Tally.cpp - Adds up the figures of each context --------------------===//

#include "runtime/tracking/Tally.h"

#include "runtime/counting/ByteCounting.h"
#include "runtime/tracking/Tracker.h"

namespace heapprof::rt {

using os::Clock;

void Tally::start() {
  Time = Clock::now();
  PeakBytes = Peak::highest();
  const uint32_t NumContexts = Contexts::All.size();
  Totals = {Memory.allocate<ContextTotals>(NumContexts), NumContexts};
}

void Tally::startLike(const Tally &Other) {
  Time = Other.Time;
  PeakBytes = Other.PeakBytes;
  Totals = {Memory.allocate<ContextTotals>(Other.Totals.size()),
            Other.Totals.size()};
}

Usage &Tally::usageOf(ContextId Context) {
  Usage *&Sum = Totals[Context].Bytewise;
  if (!Sum)
    Sum = Memory.allocate<Usage>();
  return *Sum;
}

void Tally::add(const Account &Each) {
  // A thread that did not stop may have met a new context.
  if (Each.Context >= Totals.size())
    return;
  ContextTotals &Sum = Totals[Each.Context];
  Sum.All.merge(Each.Ended, Memory);
  if (Each.Bytewise)
    usageOf(Each.Context).add(*Each.Bytewise, Memory);
  Sum.Overlaps += Each.Overlaps;
  Sum.Growths += Each.Growths;
  Sum.GrownFromBytes += Each.GrownFromBytes;
  Sum.BytesAtPeak += Each.Bytes.at(PeakBytes);
  Sum.AllocatingAccounts += Each.Allocated != 0;
}

void Tally::read(const Object &Live, Usage::Kind Which) {
  const ContextId Context = Accounts::get(Live.Account).Context;
  if (Context >= Totals.size())
    return;
  uint64_t Accesses =
      Which == Usage::Kind::Heap ? Tracker::accessesOf(Live) : 0;
  if (Detail::isActive())
    Accesses = Detail::read(Live, Accesses, Which, usageOf(Context), Memory,
                            Detail::PoolState::Frozen);
  add(Live, Accesses, Which);
}

void Tally::add(const Object &Live, uint64_t Accesses, Usage::Kind Which) {
  const bool IsPool = Which == Usage::Kind::Pool;
  const uint64_t Weight =
      Sampler::isActive() && !IsPool ? Sampler::weightOf(Live) : 1;
  ContextTotals &Sum = Totals[Accounts::get(Live.Account).Context];
  if (Accounts::isInherited(Live.Account)) {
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

void Tally::add(const Tally &Other) {
  LiveHeapBytes += Other.LiveHeapBytes;
  for (ContextId Id = 0; Id < Other.Totals.size(); ++Id) {
    const ContextTotals &More = Other.Totals[Id];
    ContextTotals &Sum = Totals[Id];
    Sum.All.merge(More.All, Memory);
    if (More.Bytewise)
      usageOf(Id).add(*More.Bytewise, Memory);
    Sum.Overlaps += More.Overlaps;
    Sum.Growths += More.Growths;
    Sum.GrownFromBytes += More.GrownFromBytes;
    Sum.LiveObjects += More.LiveObjects;
    Sum.LiveBytes += More.LiveBytes;
    Sum.BytesAtPeak += More.BytesAtPeak;
    Sum.AllocatingAccounts += More.AllocatingAccounts;
  }
}

} // namespace heapprof::rt
