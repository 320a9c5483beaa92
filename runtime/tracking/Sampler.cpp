//===- Sampler.cpp - Tracks some objects, to stand for all ----------------===//

#include "runtime/tracking/Sampler.h"

#include "runtime/os/Process.h"
#include "runtime/support/HashMap.h"

#include <atomic>
#include <bit>
#include <numbers>
#include <utility>

namespace heapprof::rt {

// The program may not have libm.

/// -ln(Bits / 2^64), for Bits above 0.
static double negativeLog(uint64_t Bits) {
  const int Zeros = std::countl_zero(Bits);
  const double Fraction = static_cast<double>(Bits << Zeros) * 0x1p-64;
  // ln(x) = 2 atanh((x - 1) / (x + 1)), whose series is quick from 1/2 to 1.
  const double Ratio = (1 - Fraction) / (1 + Fraction);
  double Sum = 0;
  for (int Odd = 25; Odd > 0; Odd -= 2)
    Sum = (Sum * Ratio * Ratio) + (1.0 / Odd);
  return (Zeros * std::numbers::ln2) + (2 * Ratio * Sum);
}

/// 1 - exp(-X), without the cancellation.
static double oddsOfAPoint(double X) {
  if (X > 40)
    return 1;
  constexpr int Halvings = 20;
  const double Small = X / (1 << Halvings);
  double Odds = Small * (1 - (Small / 2 * (1 - (Small / 3))));
  for (int Step = 0; Step < Halvings; ++Step)
    Odds *= 2 - Odds;
  return Odds;
}

/// Each thread that draws takes another value from this.
static std::atomic<uint64_t> Seed;

void Sampler::start(uint64_t Bytes) {
  Active = true;
  Interval = Bytes;
  restartAfterFork();
}

void Sampler::startSamplingAccesses(uint64_t Rate) {
  // This makes four objects certain.
  constexpr uint16_t FirstOdds = 3 << OddsBits;
  AccessRate = Rate;
  if (Rate > 1)
    SkipScale = 1 / negativeLog(UINT64_MAX - (UINT64_MAX / Rate));
  if (Interval != Never)
    for (std::atomic<uint16_t> &Odds : OddsOfCalls)
      Odds.store(FirstOdds, std::memory_order_relaxed);
}

void Sampler::restartAfterFork() {
  uint64_t Bits[2];
  os::fillWithRandomBits(Bits);
  Seed = Bits[0] ^ Bits[1];
  Random = BytesLeft = 0;
  HasDrawnBytes = false;
}

uint64_t Sampler::drawBits() {
  if (Random == 0)
    Random = mix(0, ++Seed);
  Random += 0x9e3779b97f4a7c15;
  return mix(mix(0, Random), 1);
}

/// The mean is 1.
double Sampler::drawExponential() { return negativeLog(drawBits() | 1); }

void Sampler::drawBytesLeft() {
  BytesLeft =
      static_cast<uint64_t>(drawExponential() * static_cast<double>(Interval));
}

/// Returns whether the object is skipped.
bool Sampler::decide(size_t Size, const arch::Frame &Caller) {
  if (Interval == Never) {
    BytesLeft = Never;
    return true;
  }
  if (!std::exchange(HasDrawnBytes, true)) {
    drawBytesLeft();
    LastRoll = drawBits();
  }
  std::atomic<uint16_t> &Odds = oddsOfCall(Size, Caller);
  LastOdds = Odds.load(std::memory_order_relaxed);
  LastRoll = nextRoll();
  const bool ByCall = wins(LastRoll, LastOdds);
  if (ByCall)
    Odds.store(LastOdds * 3 / 4, std::memory_order_relaxed);
  const bool BySize = Size >= BytesLeft;
  if (BySize)
    drawBytesLeft();
  else
    BytesLeft -= Size + 1;
  if (!ByCall && !BySize)
    return true;
  BytesAtSample = BytesLeft;
  return false;
}

uint64_t Sampler::drawBurstsToSkip() {
  return Interval == Never
             ? Never
             : static_cast<uint64_t>(drawExponential() * SkipScale);
}

double Sampler::oddsBySize(size_t Size) {
  return Interval == 0 ? 1
                       : oddsOfAPoint(static_cast<double>(Size + 1) /
                                      static_cast<double>(Interval));
}

uint64_t Sampler::drawWeight(size_t Size) {
  const double ByCall = LastOdds / double{1 << OddsBits};
  if (ByCall >= 1)
    return 1;
  const double Odds = ByCall + ((1 - ByCall) * oddsBySize(Size));
  return static_cast<uint64_t>(
      (1 / Odds) + (static_cast<double>(drawBits() >> 32) * 0x1p-32));
}

/// A value x that is seen with odds 1/w adds w (w - 1) x^2 to an unbiased
/// estimate of the variance of its sum (Horvitz and Thompson). Accesses are
/// sampled twice: by object, and then by burst.
Sampler::Estimate Sampler::estimate(const Object &Sample, uint64_t Counted,
                                    const SampleCounts &Seen) {
  const auto Real = [](uint64_t Value) { return static_cast<double>(Value); };
  const uint64_t Weight = Seen.Weight;
  const uint64_t Accesses =
      Counted + Seen.Certain + (Seen.InBursts * AccessRate);
  const double ByObject = Real(Weight) * Real(Weight - 1);
  const double ByBurst =
      Real(AccessRate * (AccessRate - 1)) * Real(Weight) *
      (Real(Seen.Squares) + (Real(Weight) * Real(Seen.Products)));
  return {Weight,
          Accesses,
          {.Allocations = ByObject,
           .Bytes = ByObject * Real(Sample.Size) * Real(Sample.Size),
           .Accesses = (ByObject * Real(Accesses) * Real(Accesses)) + ByBurst,
           .UnseenBytes = static_cast<uint64_t>(
               ((1 / oddsBySize(Sample.Size)) - 1) * Real(Sample.Size + 1)),
           .UnseenAccesses = (AccessRate - 1) * TicksPerBurst}};
}

} // namespace heapprof::rt
