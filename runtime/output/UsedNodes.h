//===- UsedNodes.h - The part of the tree that a dump needs -----*- C++ -*-===//
//
// The tree of stacks keeps those from before a fork or a reset. A file has only
// the nodes that its own contexts lead through, numbered anew in the same
// order.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_USEDNODES_H
#define HEAPPROF_RUNTIME_OUTPUT_USEDNODES_H

#include "runtime/stacks/Contexts.h"
#include "runtime/support/Arena.h"

#include <bit>
#include <cstdint>
#include <span>

namespace heapprof::rt {

class UsedNodes {
public:
  /// Has room for the nodes that exist now.
  explicit UsedNodes(Arena &Memory);

  /// Adds \p Leaf and its callers.
  void add(uint32_t Leaf);
  /// To be called between the last add() and what follows below.
  void number();

  /// The number that a node has in the file. None stays None.
  uint32_t numberOf(uint32_t Node) const {
    const Group &Own = Groups[Node / GroupSize];
    return Own.UsedBefore +
           std::popcount(Own.Used << (GroupSize - 1 - Node % GroupSize));
  }

  /// Passes each node as the file stores it.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (size_t Index = 0; Index < Groups.size(); ++Index)
      for (uint32_t Left = Groups[Index].Used; Left != 0; Left &= Left - 1) {
        raw::Node Each =
            Contexts::Nodes[Index * GroupSize + std::countr_zero(Left) - 1];
        Each.Caller = numberOf(Each.Caller);
        Visit(Each);
      }
  }

private:
  static constexpr uint32_t GroupSize = 32;

  /// Nodes with consecutive numbers.
  struct Group {
    /// A bit for each.
    uint32_t Used;
    /// How many are used in all earlier groups.
    uint32_t UsedBefore;
  };

  std::span<Group> Groups;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_USEDNODES_H
