//===- Bursts.cpp - Counts a sample of the accesses -----------------------===//

#include "runtime/counting/Bursts.h"

#include "runtime/shadow/granules/GranuleCounts.h"
#include "runtime/tracking/SampleTable.h"

#include <algorithm>

namespace heapprof::rt {

static constexpr int32_t TicksPerBurst = Sampler::TicksPerBurst;
/// A countdown that sends the next update to `beginSpan`.
static constexpr int32_t PastBurst = -TicksPerBurst - 1;

thread_local constinit int32_t BurstCountdown = PastBurst;

namespace {
/// What one account's objects have counted in the current burst. They are all
/// seen or all missed, which adds to the variance of their sum.
struct BurstShare {
  const Sample *Last;
  uint64_t OfLast;
  uint64_t OfOthers;
  uint32_t Account;
};
} // namespace

/// By the account's ID. One that is displaced starts again.
static thread_local constinit BurstShare Shares[8] = {};

void Bursts::start(uint64_t AccessesPerSample) {
  Sampler::startSamplingAccesses(AccessesPerSample);
  Active = true;
  TheStripes.requireSlowUpdates();
}

/// Returns false if it has dealt with the update.
[[gnu::cold, gnu::noinline, clang::preserve_all]] static bool
beginSpan(uintptr_t Address, uint64_t Count) {
  if (!Bursts::areActive()) {
    BurstCountdown = PastBurst;
    GranuleCounts::add(Address >> shadow::GranuleShift, Count);
    return false;
  }
  for (BurstShare &Each : Shares)
    Each.Account = 0;
  const uint64_t Skipped = std::min<uint64_t>(Sampler::drawBurstsToSkip(),
                                              INT32_MAX / TicksPerBurst);
  BurstCountdown = (static_cast<int32_t>(Skipped) * TicksPerBurst) - 1;
  return true;
}

static void addTo(uint64_t &Sum, uint64_t More) {
  if (os::isSingleThreaded())
    arch::addInOneStep(Sum, More);
  else
    std::atomic_ref(Sum).fetch_add(More, std::memory_order_relaxed);
}

/// For sums that only the estimate of the error needs, and which can bear to
/// lose an addition to a race.
static void addRoughly(uint64_t &Sum, uint64_t More) {
  const std::atomic_ref Shared(Sum);
  Shared.store(Shared.load(std::memory_order_relaxed) + More,
               std::memory_order_relaxed);
}

[[gnu::noinline, clang::preserve_all]] static void addToSample(Sample &Hit,
                                                               uint64_t Count) {
  SampleCounts &Seen = Hit.Seen;
  if (Count >= sampling::CertainCount) {
    addTo(Seen.Certain, Count);
    return;
  }
  addTo(Seen.InBursts, Count);

  BurstShare &Share = Shares[Hit.Record.Account % std::size(Shares)];
  if (Share.Account != Hit.Record.Account)
    Share = {&Hit, 0, 0, Hit.Record.Account};
  else if (Share.Last != &Hit)
    Share = {&Hit, 0, Share.OfOthers + Share.OfLast, Share.Account};
  // (a + n)^2 - a^2, for the whole of the account's count in this burst.
  addRoughly(Seen.Squares, Count * ((2 * Share.OfLast) + Count));
  addRoughly(Seen.Products, Count * 2 * Share.OfOthers);
  Share.OfLast += Count;
}

void heapprofSample(uintptr_t Address, uint64_t Count) {
  if (BurstCountdown <= PastBurst && !beginSpan(Address, Count)) [[unlikely]]
    return;
  // Code that has tested once for several updates may outlast its burst.
  if (Sample *Hit = TheSamples.covering(Address);
      Hit && (BurstCountdown < 0 || Count >= sampling::CertainCount))
      [[unlikely]]
    addToSample(*Hit, Count);
}

} // namespace heapprof::rt
