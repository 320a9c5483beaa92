//===- Tally.cpp - Adds up the figures of each context --------------------===//

#include "runtime/tracking/Tally.h"

#include "runtime/tracking/Thread.h"

namespace heapprof::rt {

using os::Clock;

void Tally::allocate(size_t NumContexts) {
  Totals = {Memory.allocate<ContextTotals>(NumContexts), NumContexts};
  ByName = {Memory.allocate<raw::NamedThreads>(ThreadNames::MaxNames),
            ThreadNames::MaxNames};
}

void Tally::start() {
  Time = Clock::now();
  PeakBytes = ThePeak.highest();
  allocate(Contexts::All.size());
}

void Tally::startLike(const Tally &Other) {
  Time = Other.Time;
  PeakBytes = Other.PeakBytes;
  allocate(Other.Totals.size());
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
  if (Each.Context >= Totals.size())
    return;
  ContextTotals &Sum = Totals[Each.Context];
  Sum.All.merge(Each.Ended, Memory);
  if (Each.Details)
    ThePolicy->add(Sum.Details, *Each.Details, Memory);
  Sum.BytesAtPeak += Each.Bytes.at(PeakBytes);
  Sum.AllocatingAccounts += Each.Allocated != 0;
}

void Tally::read(const Object &Live, Origin From, const SampleCounts &Seen) {
  const ContextId Context = TheAccounts.get(Live.Account).Context;
  if (Context < Totals.size())
    add(Live, ThePolicy->read(Live, From, Totals[Context].Details, Memory),
        From, Seen);
}

void Tally::add(const Object &Live, uint64_t Counted, Origin From,
                const SampleCounts &Seen) {
  const bool IsPool = From == Origin::Pool;
  const auto [Weight, Accesses, Error] =
      Sampler::isActive() && !IsPool ? Sampler::estimate(Live, Counted, Seen)
                                     : Sampler::Estimate{1, Counted, {}};
  ContextTotals &Sum = Totals[TheAccounts.get(Live.Account).Context];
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
  HEAPPROF_ASSERT(Other.Totals.empty() || Other.Time == Time);
  LiveHeapBytes += Other.LiveHeapBytes;
  for (size_t Id = 0; Id < Other.ByName.size(); ++Id) {
    ByName[Id].LiveObjects += Other.ByName[Id].LiveObjects;
    ByName[Id].LiveBytes += Other.ByName[Id].LiveBytes;
  }
  for (ContextId Id = 0; Id < Other.Totals.size(); ++Id) {
    const ContextTotals &More = Other.Totals[Id];
    ContextTotals &Sum = Totals[Id];
    Sum.All.merge(More.All, Memory);
    if (More.Details)
      ThePolicy->add(Sum.Details, *More.Details, Memory);
    Sum.BytesAtPeak += More.BytesAtPeak;
    Sum.AllocatingAccounts += More.AllocatingAccounts;
  }
}

} // namespace heapprof::rt
