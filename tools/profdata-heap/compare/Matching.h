//===- Matching.h - Match the contexts of two versions ----------*- C++ -*-===//
//
// Matching goes in rounds, from strict to loose, and each takes the contexts
// that the earlier ones left. No round looks at folders, modules, absolute
// lines or what was inlined.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_MATCHING_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_MATCHING_H

#include "profile/analysis/Groups.h"

namespace heapprof::compare {

enum class MatchKind : uint8_t {
  /// Every frame is the same call.
  Stack,
  /// The user's frames are, if signatures and direct recursion are left aside.
  UserFrames,
  /// The allocation site's function, the objects and the bytes are the same,
  /// and are those of no other context that is left.
  Site,
  /// Only one version has it.
  None
};

using ContextList = llvm::SmallVector<const Context *, 1>;

/// Contexts that are the same in both versions. A side has several if they
/// differ only in what matching leaves aside.
struct Match {
  ContextList Base;
  ContextList New;
  MatchKind Kind = MatchKind::None;
};

/// Each context of both views is in exactly one of the results.
std::vector<Match> matchContexts(const View &Base, const View &New);

/// The same, with one result for each site, function, file or module.
std::vector<Match> matchGroups(const View &Base, const View &New, Grouping By);

} // namespace heapprof::compare

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_MATCHING_H
