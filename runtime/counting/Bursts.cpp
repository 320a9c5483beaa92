//===- Bursts.cpp - Counts a sample of the accesses -----------------------===//

#include "runtime/counting/Bursts.h"

#include "runtime/shadow/granules/GranuleCounts.h"
#include "runtime/tracking/SampleTable.h"

#include <algorithm>
#include <utility>

namespace heapprof::rt {

static constexpr int32_t TicksPerBurst = Sampler::TicksPerBurst;
/// A countdown that sends the next update to `beginSpan`.
static constexpr int32_t PastBurst = -TicksPerBurst - 1;

thread_local constinit sampling::Countdowns Countdowns = {PastBurst, 0};

namespace {
struct ThreadState {
  /// Where the current burst goes in a sketch, and with which sign; see
  /// raw::Uncertainty.
  uint8_t Bucket;
  int8_t Sign;
  bool HasDrawnPoint;
};
} // namespace

static thread_local constinit ThreadState Own = {};

void Bursts::start(uint64_t AccessesPerSample) {
  Sampler::startSamplingAccesses(AccessesPerSample);
  Active = true;
  TheStripes.requireSlowUpdates();
}

void Bursts::restartAfterFork() {
  Countdowns = {PastBurst, 0};
  Own = {};
}

static void addTo(uint64_t &Sum, uint64_t More) {
  if (os::isSingleThreaded())
    arch::addInOneStep(Sum, More);
  else
    std::atomic_ref(Sum).fetch_add(More, std::memory_order_relaxed);
}

/// Returns false if it has dealt with the update.
[[gnu::cold, gnu::noinline, clang::preserve_all]] static bool
beginSpan(uintptr_t Address, uint64_t Count) {
  if (!Bursts::areActive()) {
    Countdowns.Ticks = PastBurst;
    GranuleCounts::add(Address >> shadow::GranuleShift, Count);
    return false;
  }
  const uint64_t Bits = Sampler::drawBits();
  Own.Bucket = Bits % raw::Uncertainty::SketchSize;
  Own.Sign = Bits >> 63 != 0 ? -1 : 1;
  // Ticks come in batches too, and the span began with the first one past the
  // last burst.
  const int32_t Passed = (PastBurst - Countdowns.Ticks) % TicksPerBurst;
  Countdowns.Ticks =
      (Sampler::drawSpansToSkip(INT32_MAX / TicksPerBurst) * TicksPerBurst) -
      1 - Passed;
  return true;
}

[[gnu::noinline, clang::preserve_all]] static void addFromBurst(Sample &Hit,
                                                                int64_t Count) {
  addTo(Hit.Seen.InBursts, Count);
  // Only the estimate of the error needs this, and it can bear a lost race.
  const std::atomic_ref Signed(Hit.Seen.Sketch[Own.Bucket]);
  Signed.store(Signed.load(std::memory_order_relaxed) +
                   static_cast<uint32_t>(Own.Sign * Count),
               std::memory_order_relaxed);
}

/// Returns how many points fall on the accesses that took the countdown below
/// 0.
static uint64_t passPoints(uint64_t Longest) {
  const auto DrawDistance = [=] {
    return static_cast<int64_t>(Sampler::drawBits() % Longest) + 1;
  };
  // At a moment that is chosen blindly, this is how far the next point is.
  if (!std::exchange(Own.HasDrawnPoint, true))
    Countdowns.Accesses += std::min(DrawDistance(), DrawDistance()) - 1;
  uint64_t Points = 0;
  for (; Countdowns.Accesses < 0; ++Points)
    Countdowns.Accesses += DrawDistance();
  return Points;
}

[[gnu::noinline, clang::preserve_all]] static void addBulk(uintptr_t Address,
                                                           uint64_t Count) {
  if (!Bursts::areActive()) {
    Countdowns.Accesses = 0;
    GranuleCounts::add(Address >> shadow::GranuleShift, Count);
    return;
  }
  Sample *Hit = TheSamples.covering(Address);
  const uint64_t Longest = (2 * Sampler::accessesPerPoint()) - 1;
  if (Count >= Longest) {
    Countdowns.Accesses += static_cast<int64_t>(Count);
    if (Hit)
      addTo(Hit->Seen.Certain, Count);
  } else if (const uint64_t Points = passPoints(Longest); Hit) {
    addTo(Hit->Seen.Points, Points);
  }
}

void heapprofSample(uintptr_t Address, int64_t Count) {
  if (Count < 0) [[unlikely]] {
    addBulk(Address, ~Count);
    return;
  }
  if (Countdowns.Ticks <= PastBurst && !beginSpan(Address, Count)) [[unlikely]]
    return;
  // Code that has tested once for several updates may outlast its burst.
  if (Sample *Hit = TheSamples.covering(Address); Hit && Countdowns.Ticks < 0)
      [[unlikely]]
    addFromBurst(*Hit, Count);
}

} // namespace heapprof::rt
