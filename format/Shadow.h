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
//     jc   <push the granule; call CarryFunction>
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
/// `push Granule; call` reports that a plain update wrapped Granule's counter.
#define HEAPPROF_CARRY_FUNCTION "__heapprof_carry_v1"
/// `push Granule; push Count; call` adds a 64-bit count. It also takes the
/// carry of an atomic update, as a count of CounterRange.
#define HEAPPROF_ADD_FUNCTION "__heapprof_add_v1"

/// With a count from 1 to MaxCalledCount appended, the name of a function that
/// does a whole plain update. It takes the address in r11, which it destroys.
#define HEAPPROF_COUNT_FUNCTION "__heapprof_count_v1_"

namespace heapprof::shadow {

constexpr uint64_t MaxCalledCount = 8;

using Counter = uint16_t;

constexpr unsigned GranuleShift = 4;
constexpr uint64_t GranuleSize = uint64_t{1} << GranuleShift;
constexpr uint64_t CounterRange = uint64_t{1} << (8 * sizeof(Counter));

/// What a block operation on \p Bytes bytes counts for each of its operands.
constexpr uint64_t blockAccesses(uint64_t Bytes) {
  return (Bytes / 8) + (Bytes % 8 != 0 ? 1 : 0);
}

} // namespace heapprof::shadow

#endif // HEAPPROF_FORMAT_SHADOW_H
