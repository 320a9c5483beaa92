//===- Wrappers.h - Functions that allocate for their callers ---*- C++ -*-===//
//
// Nothing can be saved within a copy constructor or a `strdup` of the user's:
// it is the caller that decides to make a copy. A profile does not have the
// bodies of functions, so such a wrapper is known by its name, and by how soon
// after its first line it allocates.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_WRAPPERS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_WRAPPERS_H

#include "profile/analysis/View.h"

namespace heapprof::findings {

enum class Wrapping : uint8_t {
  None,
  /// It makes or enlarges something. That is a wrapper's work only if several
  /// callers choose the size.
  Possible,
  Certain,
};

/// Judges the function of \p Call, in which it calls \p Callee. For a call of
/// the allocator, that is \p Call again.
Wrapping classifyWrapper(const View &V, FrameId Call, FrameId Callee);

/// The class of which \p Id is the copy constructor or the copy assignment, as
/// in "std::vector". Empty for any other function.
llvm::StringRef copiedClass(const View &V, FrameId Id);

} // namespace heapprof::findings

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_WRAPPERS_H
