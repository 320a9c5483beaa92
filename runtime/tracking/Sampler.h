//===- Sampler.h - Tracks some objects, to stand for all --------*- C++ -*-===//
//
// Sample points fall on the stream of allocated bytes at random, on average one
// in each `sample_bytes`. An object that gets one is tracked. The odds of that
// are p = 1 - exp(-size / sample_bytes), so counting it 1/p times makes every
// sum an unbiased estimate. 1/p is rounded up or down at random, which keeps
// that property, and keeps the figures whole numbers.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_SAMPLER_H
#define HEAPPROF_RUNTIME_TRACKING_SAMPLER_H

#include "runtime/os/Memory.h"
#include "runtime/tracking/Object.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace heapprof::rt {

class Sampler {
public:
  /// No object may be live.
  static void start(uint64_t Bytes);
  static bool isActive() { return Interval != 0; }

  /// Decides on a new object of the calling thread's. Each counts one byte
  /// more, so that empty ones have a chance.
  static bool skips(size_t Size) {
    return surelySkips(Size) || drawAndDecide(Size);
  }
  /// If this is false, the object is still to be decided on. So it always is
  /// without sampling.
  [[gnu::always_inline]] static bool surelySkips(size_t Size) {
    if (Size >= BytesLeft)
      return false;
    BytesLeft -= Size + 1;
    return true;
  }
  static bool hasSkippedSinceSample() { return BytesLeft != BytesDrawn; }

  /// How many objects \p Sample stands for. Always the same for one object.
  static uint64_t weightOf(const Object &Sample);

  /// A quick test that errs towards true, and spares most frees the table.
  static bool mayHaveSampleAt(const void *Block) {
    return samplesNear(reinterpret_cast<uintptr_t>(Block))
               .load(std::memory_order_relaxed) != 0;
  }
  static void noteBirth(uintptr_t Address) { ++samplesNear(Address); }
  static void noteEnd(uintptr_t Address) { --samplesNear(Address); }

private:
  static std::atomic<uint32_t> &samplesNear(uintptr_t Address) {
    return LiveSamples[Address / PageSize % std::size(LiveSamples)];
  }

  static bool drawAndDecide(size_t Size);
  static void draw();

  static inline thread_local uint64_t BytesLeft = 0;
  static inline thread_local uint64_t BytesDrawn = 0;
  /// Zero until the first draw.
  static inline thread_local uint64_t Random = 0;

  static inline uint64_t Interval = 0;
  static inline uint64_t Seed = 0;
  static inline std::atomic<uint32_t> LiveSamples[size_t{1} << 16];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_SAMPLER_H
