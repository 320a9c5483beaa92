//===- LibcCounting.h - Counts the operands of libc calls -------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_LIBCCOUNTING_H
#define HEAPPROF_RUNTIME_INTERPOSE_LIBCCOUNTING_H

#include "runtime/counting/Bursts.h"
#include "runtime/interpose/InLibcScope.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/shadow/bytes/ByteCounts.h"
#include "runtime/shadow/granules/GranuleCounts.h"

namespace heapprof::rt {

using enum detail::Plane;

/// False if no operand of a block operation need be counted.
[[gnu::always_inline]] inline bool shouldCountBlock(size_t Bytes,
                                                    unsigned NumOperands) {
  return InLibcScope::mayCount() &&
         !Bursts::skips(NumOperands * shadow::blockAccesses(Bytes));
}

/// Counts one operand of such an operation. It never loses counts to a race.
[[gnu::always_inline]] inline void
countOperand(detail::Plane Use, const void *Begin, size_t Bytes) {
  const uintptr_t Address = untagged(Begin);
  if (GranuleCounts::tryToCountBlock(Address, Bytes))
    return;
  if (Bursts::areActive())
    Bursts::count(Address, shadow::blockAccesses(Bytes));
  else if (Planes::areActive())
    ByteCounts::countBlock(Address, Bytes, Use);
  else
    GranuleCounts::add(Address >> shadow::GranuleShift,
                       shadow::blockAccesses(Bytes));
}

/// For an operation with one operand, or whose operands differ in length.
[[gnu::always_inline]] inline void countBlock(detail::Plane Use,
                                              const void *Begin, size_t Bytes) {
  if (shouldCountBlock(Bytes, 1))
    countOperand(Use, Begin, Bytes);
}

template <typename Result, typename... Parameters>
auto uncounted(Result (*Function)(Parameters...)) {
  return [Function](Parameters... Arguments) __attribute__((always_inline)) {
    const InLibcScope Scope(true);
    return Function(Arguments...);
  };
}

} // namespace heapprof::rt

/// NEXT, for an interceptor that does the counting itself.
#define LIBC(Name) ::heapprof::rt::uncounted(NEXT(Name))

#endif // HEAPPROF_RUNTIME_INTERPOSE_LIBCCOUNTING_H
