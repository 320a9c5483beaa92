//===- Sampler.h - Tracks some objects, to stand for all --------*- C++ -*-===//
//
// Sample points fall on the stream of allocated bytes at random, on average one
// in each `sample_bytes`. An object that gets one is tracked. The odds of that
// are p = 1 - exp(-size / sample_bytes), so counting it 1/p times makes every
// sum an unbiased estimate. 1/p is rounded up or down at random, which keeps
// that property, and keeps the figures whole numbers.
//
// The accesses of these objects may be sampled in turn; see counting/Bursts.h.
// Most accesses of a program often go to a few small objects, such as the state
// of an interpreter, which that rule would all but never take. So then an
// object also gets a second chance, which depends on its *call*: the first few
// objects of a call are certain to be taken, and each one lowers the odds of
// the next. To spare a walk of the stack, a call is known only by its return
// address, its depth and the rough size that it asks for.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_SAMPLER_H
#define HEAPPROF_RUNTIME_TRACKING_SAMPLER_H

#include "format/RawProfile.h"
#include "runtime/arch/Arch.h"
#include "runtime/tracking/Object.h"

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// What is known of a sample, beyond its record.
struct SampleCounts {
  /// How many objects it stands for.
  uint64_t Weight = 0;
  /// The hash of its call.
  uint32_t Call = 0;

  // What sampled code has counted; see counting/Bursts.h.
  uint64_t Certain = 0;
  uint64_t Points = 0;
  uint64_t InBursts = 0;
  /// See raw::Uncertainty. These are signed, and may wrap around.
  uint32_t Sketch[raw::Uncertainty::SketchSize] = {};

  SampleCounts withoutAccesses() const {
    return {.Weight = Weight, .Call = Call};
  }
  bool operator==(const SampleCounts &) const = default;
};

class Sampler {
public:
  /// No object is sampled at this interval, and every object at 0.
  static constexpr uint64_t Never = UINT64_MAX;

  /// Shorter bursts give better estimates, but each begins and ends with some
  /// mispredicted branches.
  static constexpr int32_t TicksPerBurst = 512;

  /// No object may be live.
  static void start(uint64_t Bytes);
  /// From now on, one in \p Rate accesses is in a burst.
  static void startSamplingAccesses(uint64_t Rate);
  /// Keeps a child from taking the same samples as its siblings.
  static void restartAfterFork();
  static bool isActive() { return Active; }

  /// Decides on a new object of the calling thread's. Each counts one byte
  /// more, so that empty ones have a chance.
  static bool skips(size_t Size, const arch::Frame &Caller) {
    return surelySkips(Size, Caller) || decide(Size, Caller);
  }
  /// If this is false, the object is still to be decided on. So it always is
  /// without sampling.
  [[gnu::always_inline]] static bool surelySkips(size_t Size,
                                                 const arch::Frame &Caller) {
    const uint32_t Roll = nextRoll();
    if (Size >= BytesLeft ||
        wins(Roll, OddsOfCalls[hashOfCall(Size, Caller)].load(
                       std::memory_order_relaxed)))
      return false;
    LastRoll = Roll;
    BytesLeft -= Size + 1;
    return true;
  }
  static bool hasSkippedSinceSample() { return BytesLeft != BytesAtSample; }

  /// For the object that the calling thread has just taken.
  static SampleCounts weigh(size_t Size);

  // These are safe in a signal handler, and use no floating point.

  static uint64_t drawBits();
  /// How many spans the calling thread skips before its next burst.
  static int32_t drawSpansToSkip(int32_t Most);
  static uint64_t accessesPerPoint() { return AccessesPerPoint; }

  struct Estimate {
    uint64_t Weight;
    /// Of the one object.
    uint64_t Accesses;
    /// What the object adds to that of its context.
    raw::Uncertainty Error;
  };
  /// \p Counted is what code that is not sampled has counted in the shadow.
  static Estimate estimate(const Object &Sample, uint64_t Counted,
                           const SampleCounts &Seen);

private:
  static constexpr unsigned CallHashBits = 12;
  /// The odds of a call are out of 2 to this power. More is a certainty too.
  static constexpr unsigned OddsBits = 8;

  /// A generator that costs an allocation less than drawBits would.
  static uint32_t nextRoll() { return (LastRoll * 0x915f77f5) + 1; }
  static bool wins(uint32_t Roll, uint32_t Odds) {
    return Roll >> (32 - OddsBits) < Odds;
  }
  [[gnu::always_inline]] static uint32_t hashOfCall(size_t Size,
                                                    const arch::Frame &Caller) {
    const auto Call = static_cast<uint32_t>(
        Caller.ReturnAddress + (Caller.Sp << 8) + std::bit_width(Size | 1));
    return (Call * 0x9e3779b1) >> (32 - CallHashBits);
  }

  static bool decide(size_t Size, const arch::Frame &Caller);
  static void drawBytesLeft();
  static double oddsOf(size_t Size, uint16_t OddsOfCall);
  static double drawExponential();

  static inline thread_local uint64_t BytesLeft = 0;
  static inline thread_local uint64_t BytesAtSample = 0;
  static inline thread_local bool HasDrawnBytes = false;
  static inline thread_local uint32_t LastRoll = 0;
  /// The call of the object that was last taken, and the odds that it gave.
  static inline thread_local uint16_t LastCall = 0;
  static inline thread_local uint16_t LastOdds = 0;
  /// Zero until the first draw.
  static inline thread_local uint64_t Random = 0;

  static inline bool Active = false;
  static inline uint64_t Interval = 0;
  static inline uint64_t AccessRate = 1;
  static inline uint64_t AccessesPerPoint = 1;
  /// By the hash of the call. A race for one does no harm.
  static inline std::atomic<uint16_t> OddsOfCalls[size_t{1} << CallHashBits];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_SAMPLER_H
