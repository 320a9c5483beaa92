//===- Bursts.h - Counts a sample of the accesses ---------------*- C++ -*-===//
//
// The runtime's side of format/Sampling.h. A thread's ticks are cut into spans
// of equal length, and each span is a burst with odds of 1 in
// `sample_accesses`, whatever came before it. So multiplying what the bursts
// count by that number is unbiased, even for a periodic program or a thread
// that ends at once.
//
// Counts go straight to the object in the sample table, and not to the shadow,
// which would add an eighth to the program's memory.
//
// In a program that was linked for another mode, sampled code is always in a
// burst, and counts in the shadow.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_COUNTING_BURSTS_H
#define HEAPPROF_RUNTIME_COUNTING_BURSTS_H

#include "format/Sampling.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

extern "C" [[gnu::visibility("default")]] thread_local constinit int32_t
    BurstCountdown asm(HEAPPROF_COUNTDOWN);

/// The handler behind HEAPPROF_SAMPLE_FUNCTION. It is safe in a signal handler.
extern "C" [[clang::preserve_all]] void heapprofSample(uintptr_t Address,
                                                       uint64_t Count);

class Bursts {
public:
  /// The sampler must have been started.
  static void start(uint64_t AccessesPerSample);
  static bool areActive() { return Active; }

  /// Ticks, if that leaves the thread outside a burst with nothing to count for
  /// a block operation. Always false in other modes.
  [[gnu::always_inline]] static bool skipsBlock(size_t Bytes) {
    const int32_t Left = BurstCountdown;
    if (Left <= 0 || Bytes > 8 * (sampling::CertainCount - 1))
      return false;
    BurstCountdown = Left - 1;
    return true;
  }

  /// Does what sampled code does for an update.
  [[gnu::always_inline]] static void count(uintptr_t Address, uint64_t Count,
                                           bool Ticks) {
    BurstCountdown -= Ticks ? 1 : 0;
    if (BurstCountdown < 0 || Count >= sampling::CertainCount)
      heapprofSample(Address, Count);
  }

private:
  static inline bool Active = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_BURSTS_H
