//===- Options.h - The HEAPPROF_HINTS variable ------------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_OPTIONS_H
#define HEAPPROF_ALLOCATOR_OPTIONS_H

#include <cstdint>

namespace heapprof::alloc {

enum class Mode : uint8_t {
  /// It is too early to read the environment. Ask again later.
  Unknown,
  On,
  /// Ignore the hints.
  Off,
  /// Follow the hints, and count every allocation.
  Stats,
};

/// Never changes once it is known. Does not allocate.
Mode mode();

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_OPTIONS_H
