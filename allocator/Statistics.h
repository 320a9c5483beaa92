//===- Statistics.h - Objects and bytes per class ---------------*- C++ -*-===//
//
// With HEAPPROF_HINTS=stats every allocation takes the slow path, and is
// counted here by its hint. The table is printed at exit.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_STATISTICS_H
#define HEAPPROF_ALLOCATOR_STATISTICS_H

#include "allocator/HintWord.h"

#include <cstddef>

namespace heapprof::alloc {

/// Thread-safe and lock-free.
void countAllocation(Placement Where, size_t Size);

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_STATISTICS_H
