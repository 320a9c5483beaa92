//===- Sampling.h - The ABI of sampled code ---------------------*- C++ -*-===//
//
// What code built with -fheap-profile=sampled and the runtime agree on.
//
// Each thread has two countdowns. A small update is passed to the runtime only
// while the first is negative, which is called a *burst*:
//
//     subl $1, %fs:<Ticks>        or        cmpl $0, %fs:<Ticks>
//     js   <call the sample function>
//
// The first form is a *tick*. Ticks measure work and not time, so it does not
// matter that a burst runs more slowly than the code around it. The runtime
// ends each burst, and sets the countdown to a random gap before the next. Thus
// each update has the same odds of being in a burst, wherever the ticks are.
//
// A *bulk* update may stand for a whole loop, so its odds follow its count:
//
//     subq Count, %fs:<Accesses>
//     js   <call the sample function with the complement of Count>
//
// No code is changed at run time, and no thread writes another's countdowns.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_SAMPLING_H
#define HEAPPROF_FORMAT_SAMPLING_H

#include <cstdint>

/// The thread-local Countdowns, which the executable defines.
#define HEAPPROF_COUNTDOWNS "__heapprof_runtime_countdowns_v2"

/// `push Count; push %rdi; mov Address, %rdi; call`. It restores rdi, and is
/// otherwise like the entry points of Shadow.h.
#define HEAPPROF_SAMPLE_FUNCTION "__heapprof_sample_v2"

namespace heapprof::sampling {

struct Countdowns {
  int32_t Ticks;
  int64_t Accesses;
};

/// An update whose count may be larger than this is a bulk update.
constexpr uint64_t MaxSmallCount = 32;

} // namespace heapprof::sampling

#endif // HEAPPROF_FORMAT_SAMPLING_H
