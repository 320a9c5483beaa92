//===- MinCut.h - Minimum cut of a flow network -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MINCUT_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MINCUT_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace heapprof {

/// Splits nodes into a source side and a sink side such that the edges leading
/// from the first to the second cost as little as possible.
class MinCut {
public:
  using Node = unsigned;
  using Cost = uint64_t;

  static constexpr Node Source = 0;
  static constexpr Node Sink = 1;
  static constexpr Cost Infinite = Cost{1} << 62;

  Node addNode();
  /// Every path from the source to the sink must have a finite edge.
  void addEdge(Node From, Node To, Cost Capacity);

  /// Of all the cheapest cuts, finds the one with the smallest source side.
  void solve();
  bool isOnSourceSide(Node N) const { return Nodes[N].Level != Unreached; }

private:
  static constexpr unsigned Unreached = ~0U;

  struct Vertex {
    llvm::SmallVector<unsigned, 4> Edges;
    /// The distance from the source along edges with capacity left.
    unsigned Level = Unreached;
    /// The edges before this one are of no more use at the current levels.
    unsigned NextEdge = 0;
  };
  /// Edges are stored in pairs: `E ^ 1` is the reverse of `E`.
  struct Edge {
    Node To;
    Cost Capacity;
  };

  void assignLevels();
  Cost augment(Node From, Cost Limit);

  llvm::SmallVector<Vertex, 16> Nodes{Vertex(), Vertex()};
  llvm::SmallVector<Edge, 64> Edges;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MINCUT_H
