//===- CallAlignment.h - Finds calls after an edit --------------*- C++ -*-===//
//
// Pairs the calls that a profile saw in a function with those that the function
// makes now, keeping both in order, as `diff` does with lines. A pair scores
// for its callee and its column. Neighbours tend to move together, so a pair
// loses a little if it has moved by another distance than the pair before.
//
//     profile            source
//     +1 xmalloc  --.    +1 log
//     +2 xmalloc  -. `-> +2 xmalloc
//                   `--> +3 xmalloc
//
// Matching by position alone would give the first xmalloc the second one's
// hint.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLALIGNMENT_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLALIGNMENT_H

#include "profile/model/Plan.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace heapprof::hints {

/// The calls at one place in the source. A macro can put several there.
struct SourceCall {
  int32_t LineOffset;
  uint32_t Column;
  llvm::SmallVector<llvm::StringRef, 1> Callees;
  bool HasIndirectCall = false;
  /// It calls something that is not defined in this translation unit.
  bool HasExternalCall = false;
  bool HasAllocation = false;
};

/// Returns, for each of \p Profiled, the index of its partner in \p Source.
/// Both lists must be ordered by line and column.
std::vector<std::optional<size_t>>
alignCalls(llvm::ArrayRef<const CallSite *> Profiled,
           llvm::ArrayRef<SourceCall> Source);

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLALIGNMENT_H
