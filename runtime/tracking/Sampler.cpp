//===- Sampler.cpp - Tracks some objects, to stand for all ----------------===//

#include "runtime/tracking/Sampler.h"

#include "runtime/os/Process.h"
#include "runtime/support/HashMap.h"

#include <bit>
#include <numbers>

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

void Sampler::start(uint64_t Bytes) {
  uint64_t Bits[2];
  os::fillWithRandomBits(Bits);
  Seed = Bits[0] ^ Bits[1];
  Interval = Bytes;
}

void Sampler::draw() {
  Random += 0x9e3779b97f4a7c15;
  BytesLeft = BytesDrawn = static_cast<uint64_t>(
      negativeLog(mix(mix(0, Random), 1) | 1) * static_cast<double>(Interval));
}

bool Sampler::drawAndDecide(size_t Size) {
  if (Random != 0) {
    draw();
    return false;
  }
  Random = mix(Seed, os::Clock::now()) | 1;
  draw();
  return skips(Size);
}

uint64_t Sampler::weightOf(const Object &Sample) {
  const double Weight = 1 / oddsOfAPoint(static_cast<double>(Sample.Size + 1) /
                                         static_cast<double>(Interval));
  const uint64_t Noise = mix(mix(0, Sample.Address),
                             Sample.Born % (uint64_t{1} << Object::TimeBits));
  return static_cast<uint64_t>(Weight +
                               (static_cast<double>(Noise >> 32) * 0x1p-32));
}

} // namespace heapprof::rt
