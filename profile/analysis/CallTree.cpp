//===- CallTree.cpp - Costs by chain of functions -------------------------===//
//
// Each site's stack is followed one frame at a time, in either direction. The
// stacks that reach the same function stay together, and are followed further
// only while their cost is above the limit.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/CallTree.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;
using namespace heapprof;

namespace {

/// What is left of a stack, in the order of the tree.
struct Path {
  ArrayRef<NodeId> Calls;
  CostValue Amount;
};

struct PendingBranch {
  Branch Head;
  std::vector<Path> Paths;
  CostValue Largest = 0;
};

} // namespace

static std::vector<NodeId> callsOf(const View &V, NodeId Site, TreeKind Kind) {
  std::vector<NodeId> Calls = {Site};
  for (NodeId Id = Site; Id != RootNode;)
    if (Id = V.profile().Nodes[Id].Caller;
        Id != RootNode && V.frames().isUserCode(Id))
      Calls.push_back(Id);
  if (Kind == TreeKind::TopDown)
    std::ranges::reverse(Calls);
  return Calls;
}

/// Takes one step along each path. Returns the costliest bundle last.
static std::vector<PendingBranch> split(const View &V, ArrayRef<Path> Paths,
                                        size_t Depth) {
  const Profile &P = V.profile();
  std::map<std::tuple<StringId, StringId, uint64_t>, PendingBranch> ByFunction;
  for (const auto &[Calls, Amount] : Paths) {
    if (Calls.empty())
      continue;
    const Frame F =
        Calls.front() == RootNode ? Frame() : P.frame(P.Nodes[Calls.front()]);
    PendingBranch &B =
        ByFunction[{F.Function, F.Function == NoString ? F.Module : F.File,
                    F.Function == NoString ? F.Offset : 0}];
    B.Head.Depth = Depth;
    B.Head.Amount += Amount;
    B.Paths.push_back({Calls.drop_front(), Amount});
    if (Amount > B.Largest) {
      B.Largest = Amount;
      B.Head.Call = Calls.front();
    }
  }
  std::vector<PendingBranch> Branches;
  for (PendingBranch &B : make_second_range(ByFunction))
    Branches.push_back(std::move(B));
  std::ranges::sort(Branches, {}, [](const PendingBranch &B) {
    return std::pair(B.Head.Amount, ~B.Head.Call);
  });
  return Branches;
}

std::vector<Branch> heapprof::buildCallTree(const View &V, TreeKind Kind,
                                            const Cost &By, double MinPercent) {
  MapVector<NodeId, CostValue> Sites;
  CostValue Total = 0;
  for (const Context &C : V.profile().Contexts) {
    if (const CostValue Amount = V.costOf(By, C).value_or(0); Amount != 0) {
      Sites[V.siteOf(C)] += Amount;
      Total += Amount;
    }
  }
  std::vector<std::vector<NodeId>> Stacks;
  std::vector<Path> Paths;
  Stacks.reserve(Sites.size());
  for (auto [Site, Amount] : Sites)
    Paths.push_back({Stacks.emplace_back(callsOf(V, Site, Kind)), Amount});

  std::vector<PendingBranch> Pending;
  auto Expand = [&](ArrayRef<Path> From, size_t Depth) {
    std::vector<PendingBranch> Branches = split(V, From, Depth);
    Branch Small = {.Depth = Depth};
    for (const PendingBranch &B : Branches) {
      if (100 * B.Head.Amount >= MinPercent * Total)
        break;
      Small.Amount += B.Head.Amount;
      ++Small.NumSmall;
    }
    // One alone is named, but not followed.
    if (Small.NumSmall != 0)
      Pending.push_back(
          {Small.NumSmall == 1 ? Branches.front().Head : Small, {}});
    llvm::move(drop_begin(Branches, Small.NumSmall),
               std::back_inserter(Pending));
  };

  std::vector<Branch> Tree;
  for (Expand(Paths, 0); !Pending.empty();) {
    const PendingBranch Next = std::move(Pending.back());
    Pending.pop_back();
    Tree.push_back(Next.Head);
    Expand(Next.Paths, Next.Head.Depth + 1);
  }
  return Tree;
}
