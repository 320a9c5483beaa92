//===- Sampler.cpp - Tracks some objects, to stand for all ----------------===//

#include "runtime/tracking/Sampler.h"

#include "runtime/os/Process.h"
#include "runtime/support/HashMap.h"

#include <algorithm>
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
  // A point costs about as much as this many accesses in a burst.
  constexpr uint64_t CostOfPoint = 32;
  AccessesPerPoint =
      Interval == Never ? uint64_t{1} << 40 : 1 + ((Rate - 1) * CostOfPoint);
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
  LastCall = hashOfCall(Size, Caller);
  std::atomic<uint16_t> &Odds = OddsOfCalls[LastCall];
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

int32_t Sampler::drawSpansToSkip(int32_t Most) {
  const uint64_t Winning = UINT64_MAX / AccessRate;
  int32_t Spans = Interval == Never ? Most : 0;
  while (Spans < Most && drawBits() > Winning)
    ++Spans;
  return Spans;
}

double Sampler::oddsOf(size_t Size, uint16_t OddsOfCall) {
  const double ByCall = OddsOfCall / double{1 << OddsBits};
  if (ByCall >= 1 || Interval == 0)
    return 1;
  return ByCall + ((1 - ByCall) * oddsOfAPoint(static_cast<double>(Size + 1) /
                                               static_cast<double>(Interval)));
}

SampleCounts Sampler::weigh(size_t Size) {
  const double Fraction = static_cast<double>(drawBits() >> 32) * 0x1p-32;
  return {.Weight =
              static_cast<uint64_t>((1 / oddsOf(Size, LastOdds)) + Fraction),
          .Call = LastCall};
}

/// A value x that is seen with odds 1/w adds w (w - 1) x^2 to an unbiased
/// estimate of the variance of its sum (Horvitz and Thompson). Accesses are
/// sampled twice: by object, and then by burst or by point.
Sampler::Estimate Sampler::estimate(const Object &Sample, uint64_t Counted,
                                    const SampleCounts &Seen) {
  const auto Real = [](auto Value) { return static_cast<double>(Value); };
  const auto Squared = [&](auto Value) { return Real(Value) * Real(Value); };
  const uint64_t Weight = Seen.Weight;
  const uint64_t Accesses = Counted + Seen.Certain +
                            (Seen.Points * AccessesPerPoint) +
                            (Seen.InBursts * AccessRate);
  const double ByObject = Real(Weight) * Real(Weight - 1);
  raw::Uncertainty Error = {};
  Error.Allocations = ByObject;
  Error.Bytes = ByObject * Squared(Sample.Size);

  // What the bursts add to the square of Accesses is in the sketch already.
  double Square = Squared(Accesses);
  for (size_t Index = 0; Index < std::size(Seen.Sketch); ++Index) {
    const int64_t Part = static_cast<int32_t>(Seen.Sketch[Index]) *
                         static_cast<int64_t>(AccessRate - 1);
    Error.Sketch[Index] = Part * Weight;
    Square -= Squared(Part);
  }
  Error.Accesses =
      (ByObject * std::max(Square, 0.0)) +
      (Real(Weight) * Real(Seen.Points) * Squared(AccessesPerPoint - 1));

  // This goes by the odds that one more such object would have now.
  Error.UnseenBytes = static_cast<uint64_t>(
      ((1 / oddsOf(Sample.Size, OddsOfCalls[Seen.Call])) - 1) *
      Real(Sample.Size + 1));
  // The bursts can miss as much as one of them holds. They can also miss a
  // small sample's whole life, which stands for that of many objects.
  constexpr uint64_t UsualAccessesPerBurst = uint64_t{4} * TicksPerBurst;
  constexpr uint64_t UsualBytesPerAccess = 2;
  Error.UnseenAccesses =
      (AccessRate - 1) *
      std::max(UsualAccessesPerBurst, Error.UnseenBytes / UsualBytesPerAccess);
  return {Weight, Accesses, Error};
}

} // namespace heapprof::rt
