//===- StackOutline.h - The frames that matter ------------------*- C++ -*-===//
//
// Picks the few frames that a report prints for each of its contexts: the
// user's innermost ones, the library function or allocator wrapper that those
// called, and every frame at which the stack parts from another in the report.
// Given
//
//     _M_allocate < resize < grow < append < log < emit < parse < main
//     _M_allocate < resize < grow < append < log < emit < print < main
//
// it picks resize, grow, append and log of each, and then parse or print.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKOUTLINE_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKOUTLINE_H

#include "profile/analysis/View.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace heapprof {

struct OutlineFrame {
  FrameId Id;
  /// How many frames are left out between this one and the one before it.
  size_t Skipped = 0;
};

struct StackOutline {
  /// The user's innermost frame, or the innermost of all if the user has none,
  /// and then its callers.
  std::vector<OutlineFrame> Callers;
  /// The frames of libraries and wrappers below those, outermost first.
  std::vector<FrameId> Callees;
};

std::vector<StackOutline>
outlineStacks(const View &V, llvm::ArrayRef<const Context *> Contexts);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_STACKOUTLINE_H
