//===- Bundled.h - How a bundled allocator is tracked -----------*- C++ -*-===//
//
// An allocator that is linked into the program is out of the loader's reach, so
// calls to it are redirected when the program is built:
//
// - The pass moves the body of each function of Bundled.def that it compiles,
//   and leaves a stub that calls the runtime.
// - The driver has the linker wrap those that are defined in objects and
//   archives, which need not have been instrumented.
//
// If both happen to a function, the inner call is passed on, as any is that an
// allocator makes to itself. The stub calls
//
//     uint64_t __heapprof_runtime_bundled_v2(uint64_t A, uint64_t B, uint64_t
//     C,
//                                            uint64_t D, Shape, void *Body);
//
// with its own arguments, of which there are at most four.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_BUNDLED_H
#define HEAPPROF_FORMAT_BUNDLED_H

#include <cstdint>

#define HEAPPROF_BUNDLED_ENTRY "__heapprof_runtime_bundled_v2"
/// Each is a bool, which the runtime defines weakly as false. It comes last in
/// the link, so any other definition wins.
#define HEAPPROF_HAS_BUNDLED "__heapprof_has_bundled_v2"
#define HEAPPROF_HAS_BUNDLED_MALLOC "__heapprof_has_bundled_malloc_v2"

/// The frames of code in this section are left out of stacks.
#define HEAPPROF_INTERCEPTOR_SECTION "heapprof_interceptors"

namespace heapprof::bundled {

constexpr unsigned MaxArguments = 4;

/// What the leading arguments mean. Any others are passed on.
enum class Shape : uint32_t { // NOLINT(performance-enum-size)
  Allocate,                   ///< (size)
  AllocateArray,              ///< (count, size)
  AllocateAligned,            ///< (alignment, size)
  PosixMemalign,              ///< (result, alignment, size)
  Resize,                     ///< (block, size)
  ResizeInPlace,              ///< (block, size, extra), as `xallocx`
  Free,                       ///< (block)
  FreeSized,                  ///< (block, size)
  FreeAlignedSized,           ///< (block, alignment, size)
  Measure,                    ///< (block), as `malloc_usable_size`
};

} // namespace heapprof::bundled

#endif // HEAPPROF_FORMAT_BUNDLED_H
