//===- MinCut.cpp - Minimum cut of a flow network -------------------------===//
//
// Dinic's algorithm: push flow along shortest paths until the sink is out of
// reach. What the source can still reach then is its side of the cut.
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/analysis/MinCut.h"

#include <algorithm>

namespace heapprof {

MinCut::Node MinCut::addNode() {
  Nodes.emplace_back();
  return Nodes.size() - 1;
}

void MinCut::addEdge(Node From, Node To, Cost Capacity) {
  Nodes[From].Edges.push_back(Edges.size());
  Edges.push_back({To, Capacity});
  Nodes[To].Edges.push_back(Edges.size());
  Edges.push_back({From, 0});
}

void MinCut::assignLevels() {
  for (Vertex &V : Nodes) {
    V.Level = Unreached;
    V.NextEdge = 0;
  }
  Nodes[Source].Level = 0;
  llvm::SmallVector<Node, 32> Queue{Source};
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    const Vertex &From = Nodes[Queue[Next]];
    for (const unsigned E : From.Edges) {
      const auto [To, Capacity] = Edges[E];
      if (Capacity != 0 && Nodes[To].Level == Unreached) {
        Nodes[To].Level = From.Level + 1;
        Queue.push_back(To);
      }
    }
  }
}

/// Pushes up to \p Limit along one path to the sink, and returns how much.
MinCut::Cost MinCut::augment(Node From, Cost Limit) {
  if (From == Sink)
    return Limit;
  for (Vertex &V = Nodes[From]; V.NextEdge < V.Edges.size(); ++V.NextEdge) {
    const unsigned E = V.Edges[V.NextEdge];
    const auto [To, Capacity] = Edges[E];
    if (Capacity == 0 || Nodes[To].Level != V.Level + 1)
      continue;
    if (const Cost Pushed = augment(To, std::min(Limit, Capacity))) {
      Edges[E].Capacity -= Pushed;
      Edges[E ^ 1].Capacity += Pushed;
      return Pushed;
    }
  }
  return 0;
}

void MinCut::solve() {
  assignLevels();
  while (isOnSourceSide(Sink))
    if (augment(Source, Infinite) == 0)
      assignLevels();
}

} // namespace heapprof
