//===- Shadow.h - The counter shadow's ABI ----------------------*- C++ -*-===//
//
// What instrumented code and the runtime agree on.
//
// Every granule of the address space has a 16-bit counter in each *stripe*. A
// thread finds its stripe through the GS segment base, which x86-64 Linux
// leaves to the application and which a new thread inherits. Counting N
// accesses to Address is therefore
//
//     shr  $GranuleShift, Address
//     addw $N, %gs:(Address, Address)
//     jns  <push the granule; call the arm function>
//
// A counter in use is *armed*: it has its top bit set. So the one branch tells
// the runtime of two things: that a count has overflowed, and that a counter is
// used for the first time. The second lets the runtime know which counters of a
// large object are worth reading.
//
// An object's count is the sum over its granules, in all stripes, plus what was
// carried out of them. It does not matter which granule of it is charged.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_SHADOW_H
#define HEAPPROF_FORMAT_SHADOW_H

#include <cstdint>

/// The entry points carry the ABI's version in their names, so that a mismatch
/// is a link error. Each executable and shared library has its own hidden copy
/// of them, so a call never goes through the PLT.
///
/// They take their arguments on the stack, pop them, accept any stack alignment
/// and preserve every register but the flags. The caller must not be using the
/// red zone.
///
/// `push Granule; call` arms the counter again after an update. The carry flag
/// of the addition says whether the count overflowed.
#define HEAPPROF_ARM_FUNCTION "__heapprof_arm_v2"
/// The same after a locked update.
#define HEAPPROF_ARM_ATOMIC_FUNCTION "__heapprof_arm_atomic_v2"
/// `push Granule; push Count; call` adds any 64-bit count, atomically.
#define HEAPPROF_ADD_FUNCTION "__heapprof_add_v2"

/// With a count from 1 to MaxCalledCount appended, the name of a function that
/// does a whole plain update. It takes the address in r11, which it destroys.
#define HEAPPROF_COUNT_FUNCTION "__heapprof_count_v2_"

namespace heapprof::shadow {

constexpr uint32_t Version = 2;

constexpr uint64_t MaxCalledCount = 8;

using Counter = uint16_t;

constexpr unsigned GranuleShift = 4;
constexpr uint64_t GranuleSize = uint64_t{1} << GranuleShift;

/// The bits below this one hold the count.
constexpr Counter Armed = 0x8000;

/// An update adds less than this, and leaves larger counts to the add function.
/// The limit lets the updates that meet an unarmed counter together, a thread's
/// and its signal handler's, stay clear of the top bit.
constexpr uint64_t InlineLimit = Armed / 2;
/// The same for locked updates, of which many threads may make one at once.
constexpr uint64_t AtomicInlineLimit = 128;

/// What a block operation on \p Bytes bytes counts for each of its operands.
constexpr uint64_t blockAccesses(uint64_t Bytes) {
  return (Bytes / 8) + (Bytes % 8 != 0 ? 1 : 0);
}

} // namespace heapprof::shadow

#endif // HEAPPROF_FORMAT_SHADOW_H
