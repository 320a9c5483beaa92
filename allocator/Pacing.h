//===- Pacing.h - Bounds the cost of giving memory back ---------*- C++ -*-===//
//
// Releasing memory is cheap; faulting it in again is not. So a class pays only
// when it grows back into what it released, with a pause in its releases that
// is long enough to make those faults a small share of the elapsed time. A
// class that shrinks and stays small never waits.
//
// The state is per class, so that short threads share what they learn. Races
// between them make a pause a little shorter or longer.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_PACING_H
#define HEAPPROF_ALLOCATOR_PACING_H

#include <cstddef>

namespace heapprof::alloc::pacing {

/// Less than this is not worth the system calls.
constexpr size_t MinRelease = size_t{1} << 20;

bool mayRelease(unsigned Class);
void noteRelease(unsigned Class, size_t Bytes);
void noteGrowth(unsigned Class, size_t Bytes);

} // namespace heapprof::alloc::pacing

#endif // HEAPPROF_ALLOCATOR_PACING_H
