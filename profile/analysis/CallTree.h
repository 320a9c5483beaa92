//===- CallTree.h - Costs by chain of functions -----------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_CALLTREE_H
#define HEAPPROF_PROFILE_ANALYSIS_CALLTREE_H

#include "profile/analysis/Cost.h"
#include "profile/analysis/View.h"
#include <vector>

namespace heapprof {

enum class TreeKind : uint8_t {
  None,
  /// From the outermost functions to their callees.
  TopDown,
  /// From the functions of the allocation sites to their callers.
  BottomUp
};

/// One of the user's functions, as reached along one path.
struct Branch {
  size_t Depth = 0;
  CostValue Amount = 0;
  /// The costliest of its calls on this path. RootNode stands for unknown
  /// stacks.
  NodeId Call = RootNode;
  /// If this is not 0, the branch sums up that many siblings that are below the
  /// limit, and Call means nothing.
  size_t NumSmall = 0;
};

/// The branches in preorder, siblings by descending cost. \p By must be
/// additive.
std::vector<Branch> buildCallTree(const View &V, TreeKind Kind, const Cost &By,
                                  double MinPercent);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_CALLTREE_H
