//===- Groups.h - Contexts added up by their sites --------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_GROUPS_H
#define HEAPPROF_PROFILE_ANALYSIS_GROUPS_H

#include "profile/analysis/Cost.h"
#include "profile/analysis/View.h"
#include <vector>

namespace heapprof {

/// What the allocation sites of a group's contexts have in common. A group by
/// Thread is of objects instead, and has no contexts and few figures.
enum class Grouping : uint8_t { Context, Site, Function, File, Module, Thread };

llvm::StringRef toString(Grouping By);

struct Group {
  /// One of the group's allocation sites. RootNode stands for unknown stacks.
  NodeId Site = RootNode;
  size_t NumContexts = 0;
  /// Permanent and suppressed blocks are not leaks here.
  Figures Stats;
  /// The name, for a group by Thread. There all live blocks count as leaks.
  std::string Thread;
};

struct Groups {
  static llvm::Expected<Groups> create(const View &V, Grouping By);

  /// Returns the \p Limit costliest groups, in descending order.
  std::vector<const Group *> rank(const Cost &SortBy, size_t Limit) const;
  /// The fields of the site's frame that all of a group share. The others are
  /// empty.
  Frame sharedPart(const View &V, const Group &G) const;
  static Frame sharedPart(const View &V, NodeId Site, Grouping By);

  Grouping By;
  std::vector<Group> Rows;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_GROUPS_H
