//===- Findings.h - What a person should fix --------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H

#include "profile/analysis/View.h"
#include <string>
#include <vector>

namespace heapprof {

/// A problem in the profiled program. Its texts are not escaped, have one line
/// each, and may hold any bytes of a name.
struct Finding {
  /// A name such as "leak" that scripts can rely on.
  llvm::StringRef Kind;
  /// "1.2 MiB is never freed"
  std::string Title;
  /// The figures that support the title.
  std::string Evidence;
  std::string Remedy;
  /// The call to look at, or RootNode if the stack is unknown.
  NodeId Site = RootNode;
  /// Never empty. The first is the one that contributes most through Site.
  /// Those of a finding of detail mode may belong to View::pools().
  std::vector<const Context *> Contexts;
  /// Ranks findings: about the share of some total that a repair could save.
  double Impact = 0;
};

/// Whether \p C, of a finding, belongs to the pools of \p V.
inline bool isInPools(const View &V, const Context &C) {
  const llvm::ArrayRef<Context> Own = V.profile().Contexts;
  return std::less()(&C, Own.begin()) || !std::less()(&C, Own.end());
}

/// Returns the findings, the most important first. A clean program has none.
std::vector<Finding> findProblems(const View &V);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H
