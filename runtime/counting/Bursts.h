//===- Bursts.h - Counts a sample of the accesses ---------------*- C++ -*-===//
//
// The runtime's side of format/Sampling.h. A thread's ticks are cut into spans
// of equal length, and each span is a burst with odds of 1 in
// `sample_accesses`, whatever came before it. So multiplying what the bursts
// count by that number is unbiased, even for a periodic program or a thread
// that ends at once.
//
// The accesses of bulk updates form a stream, on which *points* fall at random
// distances. Each point stands for as many accesses as their mean distance. An
// update that is longer than any distance is simply counted.
//
// Counts go straight to the object in the sample table, and not to the shadow,
// which would add an eighth to the program's memory.
//
// In a program that was linked for another mode, the countdowns never get above
// zero, and sampled code counts in the shadow.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_COUNTING_BURSTS_H
#define HEAPPROF_RUNTIME_COUNTING_BURSTS_H

#include "format/Sampling.h"

#include <cstdint>

namespace heapprof::rt {

extern "C"
    [[gnu::visibility("default")]] thread_local constinit sampling::Countdowns
        Countdowns asm(HEAPPROF_COUNTDOWNS);

/// The handler behind HEAPPROF_SAMPLE_FUNCTION. It is safe in a signal handler,
/// and leaves the floating-point flags alone.
extern "C" [[clang::preserve_all]] void heapprofSample(uintptr_t Address,
                                                       int64_t Count);

class Bursts {
public:
  /// The sampler must have been started.
  static void start(uint64_t AccessesPerSample);
  static bool areActive() { return Active; }
  /// Or the children of one parent would all have their bursts together.
  static void restartAfterFork();

  /// Takes bulk accesses off the countdown, if no point falls on them. If this
  /// is false, they are still to be counted.
  [[gnu::always_inline]] static bool skips(uint64_t Count) {
    const int64_t Left = Countdowns.Accesses - static_cast<int64_t>(Count);
    if (Left < 0)
      return false;
    Countdowns.Accesses = Left;
    return true;
  }

  /// Does what sampled code does for a bulk update.
  static void count(uintptr_t Address, uint64_t Count) {
    Countdowns.Accesses -= static_cast<int64_t>(Count);
    if (Countdowns.Accesses < 0)
      heapprofSample(Address, ~static_cast<int64_t>(Count));
  }

private:
  static inline bool Active = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_BURSTS_H
