//===- Sampling.h - The ABI of sampled code ---------------------*- C++ -*-===//
//
// What code built with -fheap-profile=sampled and the runtime agree on.
//
// Each thread has a *countdown*. An update is passed to the runtime only while
// that is negative, which is called a *burst*:
//
//     subl $1, %fs:<the countdown>        or   cmpl $0, %fs:<the countdown>
//     js   <push the count; call the sample function with the address>
//
// The first form is a *tick*. Ticks measure work and not time, so it does not
// matter that a burst runs more slowly than the code around it. The runtime
// ends each burst, and sets the countdown to a random gap before the next. Thus
// each update has the same odds of being in a burst, wherever the ticks are.
//
// No code is changed at run time, and no thread writes another's countdown.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_SAMPLING_H
#define HEAPPROF_FORMAT_SAMPLING_H

#include <cstdint>

/// A thread-local int32_t, which the executable defines.
#define HEAPPROF_COUNTDOWN "__heapprof_runtime_countdown_v2"

/// `push Count; push %rdi; mov Address, %rdi; call`. It restores rdi, and is
/// otherwise like the entry points of Shadow.h.
#define HEAPPROF_SAMPLE_FUNCTION "__heapprof_sample_v2"

namespace heapprof::sampling {

/// An update of this count or more goes to the runtime outside a burst too. It
/// may stand for a whole loop nest, which is too much to leave to chance.
constexpr uint64_t CertainCount = 4096;

} // namespace heapprof::sampling

#endif // HEAPPROF_FORMAT_SAMPLING_H
