//===- Findings.h - What a person should fix --------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H

#include "profile/analysis/View.h"
#include <string>
#include <vector>

namespace heapprof {

/// Its texts are plain, on one line each, and may hold any bytes of a name.
struct Finding {
  /// Stable, for programs: "leak".
  llvm::StringRef Kind;
  /// "1.2 MiB is never freed"
  std::string Title;
  /// The figures that bear it out.
  std::string Evidence;
  std::string Remedy;
  /// The call to look at, or RootNode if the stack is unknown.
  NodeId Site = RootNode;
  /// Not empty. The one that contributes most comes first. Those of a
  /// finding of detail mode may belong to View::pools().
  std::vector<const Context *> Contexts;
  /// Ranks findings: about the share of some total that a repair could save.
  double Stake = 0;
};

/// Whether \p C, of a finding, belongs to the pools of \p V.
inline bool isInPools(const View &V, const Context &C) {
  const llvm::ArrayRef<Context> Own = V.profile().Contexts;
  return std::less()(&C, Own.begin()) || !std::less()(&C, Own.end());
}

/// The most important first. A clean program has none.
std::vector<Finding> findProblems(const View &V);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_FINDINGS_H
