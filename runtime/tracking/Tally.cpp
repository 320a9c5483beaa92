//===- Tally.cpp - Adds up the figures of each context --------------------===//

#include "runtime/tracking/Tally.h"

#include "runtime/tracking/Thread.h"

namespace heapprof::rt {

using os::Clock;

void Tally::allocate(size_t NumContexts) {
  Entries = {Memory.allocate<Entry>(NumContexts), NumContexts};
  ByName = {Memory.allocate<raw::NamedThreads>(ThreadNames::MaxNames),
            ThreadNames::MaxNames};
}

Tally::ContextTotals &Tally::makeTotals(Entry &Own) {
  auto *New = Memory.allocate<ContextTotals>();
  New->All = Own.figures();
  Own.Packed = nullptr;
  return *(Own.Totals = New);
}

void Tally::start() {
  Time = Clock::now();
  PeakBytes = ThePeak.highest();
  allocate(Contexts::All.size());
}

void Tally::startLike(const Tally &Other) {
  Time = Other.Time;
  PeakBytes = Other.PeakBytes;
  allocate(Other.Entries.size());
}

// NOLINTNEXTLINE(*-make-member-function-const): it changes what ByName spans.
void Tally::add(const Thread &Each) {
  for (size_t Id = 0; Id < TheThreadNames.size(); ++Id) {
    ByName[Id].Allocations += Each.ByName[Id].Objects;
    ByName[Id].Bytes += Each.ByName[Id].Bytes;
  }
}

void Tally::add(const Account &Each) {
  // A thread that did not stop may have met a new context.
  if (Each.Context >= Entries.size())
    return;
  Entry &Own = Entries[Each.Context];
  Own.BytesAtPeak += Each.Bytes.at(PeakBytes);
  Own.AllocatingAccounts += Each.Allocated != 0;
  const Figures Ended = Each.figures();
  if (!Each.Ended && !Each.Details && !Ended.isEmpty() && !Own.Packed &&
      !Own.Totals) {
    Own.Packed = &Each.Closed;
    return;
  }
  ContextTotals &Sum = totalsOfContext(Each.Context);
  Sum.All.merge(Ended, Memory);
  if (Each.Details)
    ThePolicy->add(Sum.Details, *Each.Details, Memory);
}

void Tally::read(const Object &Live, Origin From, const SampleCounts &Seen) {
  const ContextId Context = TheAccounts.get(Live.Account).Context;
  if (Context < Entries.size())
    add(Live,
        ThePolicy->read(Live, From, totalsOfContext(Context).Details, Memory),
        From, Seen);
}

void Tally::add(const Object &Live, uint64_t Counted, Origin From,
                const SampleCounts &Seen) {
  const bool IsPool = From == Origin::Pool;
  const auto [Weight, Accesses, Error] =
      Sampler::isActive() && !IsPool ? Sampler::estimate(Live, Counted, Seen)
                                     : Sampler::Estimate{1, Counted, {}};
  ContextTotals &Sum = totalsOfContext(TheAccounts.get(Live.Account).Context);
  if (TheAccounts.isInherited(Live.Account)) {
    Sum.All.Total.Accesses += Accesses * Weight;
    if (Sampler::isActive() && Accesses != 0)
      Sum.All.addError(Error.ofAccesses(), Memory);
    return;
  }
  if (Sampler::isActive())
    Sum.All.addError(Error, Memory);
  Sum.All.add({Live.Size, Accesses, Clock::toNanoseconds(Live.ageAt(Time)),
               Time, Weight},
              Memory);
  Sum.All.Total.LeakedObjects += Weight;
  Sum.All.Total.LeakedBytes += Live.Size * Weight;
  if (IsPool)
    return;
  LiveHeapBytes += Live.Size * Weight;
  raw::NamedThreads &Named = ByName[TheAccounts.nameOf(Live.Account)];
  Named.LiveObjects += Weight;
  Named.LiveBytes += Live.Size * Weight;
}

void Tally::add(const Tally &Other) {
  HEAPPROF_ASSERT(Other.Entries.empty() || Other.Time == Time);
  LiveHeapBytes += Other.LiveHeapBytes;
  for (size_t Id = 0; Id < Other.ByName.size(); ++Id) {
    ByName[Id].LiveObjects += Other.ByName[Id].LiveObjects;
    ByName[Id].LiveBytes += Other.ByName[Id].LiveBytes;
  }
  for (ContextId Id = 0; Id < Other.Entries.size(); ++Id) {
    const Entry &More = Other.Entries[Id];
    if (!More.Packed && !More.Totals)
      continue;
    Entries[Id].BytesAtPeak += More.BytesAtPeak;
    Entries[Id].AllocatingAccounts += More.AllocatingAccounts;
    ContextTotals &Sum = totalsOfContext(Id);
    Sum.All.merge(More.figures(), Memory);
    if (More.Totals && More.Totals->Details)
      ThePolicy->add(Sum.Details, *More.Totals->Details, Memory);
  }
}

} // namespace heapprof::rt
