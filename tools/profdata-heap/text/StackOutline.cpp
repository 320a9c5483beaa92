//===- StackOutline.cpp - The frames that matter --------------------------===//

#include "tools/profdata-heap/text/StackOutline.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace heapprof;

/// So many of the user's frames are shown even if fewer would be unambiguous.
constexpr size_t MinUserFrames = 3;

namespace {

/// One respect in which a stack may differ from others.
struct Step {
  /// The frame to show if it does, counting from the innermost.
  size_t Depth;
  /// A FrameId, or the StringId of a function where its line does not matter.
  uint32_t Key;
  bool IsFunction = false;
};

/// Finds where sequences of steps part.
class Trie {
public:
  /// Returns the position before each step.
  std::vector<size_t> insert(ArrayRef<Step> Steps) {
    std::vector<size_t> Path;
    size_t Position = 0;
    for (const Step &S : Steps) {
      Path.push_back(Position);
      auto [It, IsNew] = Edges.try_emplace({Position, S.Key, S.IsFunction},
                                           NumBranches.size());
      if (IsNew) {
        ++NumBranches[Position];
        NumBranches.push_back(0);
      }
      Position = It->second;
    }
    ++NumBranches[Position]; // To end here is to part from those that go on.
    return Path;
  }

  bool forksAt(size_t Position) const { return NumBranches[Position] > 1; }

private:
  DenseMap<std::tuple<size_t, uint32_t, uint8_t>, size_t> Edges;
  std::vector<size_t> NumBranches = {0};
};

class Outliner {
public:
  Outliner(const View &V, const Context &C)
      : P(V.profile()), Stack(P.stack(C)) {
    const NodeId Site = V.siteOf(C);
    NodeId Id = C.Leaf;
    // Callers have lower numbers.
    for (size_t Depth = 0; Id != RootNode; ++Depth, Id = P.Nodes[Id].Caller)
      if (Id <= Site && V.frames().isUserCode(Id))
        UserDepths.push_back(Depth);
    if (UserDepths.empty())
      append_range(UserDepths, seq(Stack.size()));
  }

  void addTo(Trie &Forks) { Path = Forks.insert(steps()); }
  StackOutline outline(const Trie &Forks) const;

private:
  size_t siteDepth() const {
    return UserDepths.empty() ? 0 : UserDepths.front();
  }
  std::vector<Step> steps() const;

  const Profile &P;
  SmallVector<Node, 32> Stack;
  /// The depths of the user's frames, or of all frames if the user has none.
  std::vector<size_t> UserDepths;
  std::vector<size_t> Path;
};

} // namespace

/// In the order in which a reader would want to see a difference: the user's
/// frames, then which functions those called, then anything.
std::vector<Step> Outliner::steps() const {
  std::vector<Step> Steps;
  Steps.reserve(UserDepths.size() + siteDepth() + Stack.size());
  for (size_t Depth : UserDepths)
    Steps.push_back({Depth, Stack[Depth].Callee});
  for (size_t Depth : reverse(seq(siteDepth())))
    Steps.push_back(
        {Depth, P.frame(Stack[Depth]).Function, /*IsFunction=*/true});
  for (auto [Depth, N] : enumerate(Stack))
    Steps.push_back({Depth, N.Callee});
  return Steps;
}

StackOutline Outliner::outline(const Trie &Forks) const {
  std::vector<bool> Shown(Stack.size());
  for (size_t Depth : ArrayRef(UserDepths).take_front(MinUserFrames))
    Shown[Depth] = true;
  for (auto [S, Position] : zip_equal(steps(), Path))
    if (Forks.forksAt(Position))
      Shown[S.Depth] = true;

  StackOutline Outline;
  for (size_t Depth : reverse(seq(siteDepth())))
    if (Shown[Depth] || Depth + 1 == siteDepth())
      Outline.Callees.push_back(Stack[Depth].Callee);
  size_t Skipped = 0;
  for (size_t Depth : seq(siteDepth(), Stack.size())) {
    if (Shown[Depth])
      Outline.Callers.push_back(
          {Stack[Depth].Callee, std::exchange(Skipped, 0)});
    else
      ++Skipped;
  }
  return Outline;
}

std::vector<StackOutline>
heapprof::outlineStacks(const View &V, ArrayRef<const Context *> Contexts) {
  Trie Forks;
  std::vector<Outliner> Stacks;
  Stacks.reserve(Contexts.size());
  for (const Context *C : Contexts)
    Stacks.emplace_back(V, *C).addTo(Forks);
  std::vector<StackOutline> Outlines;
  Outlines.reserve(Stacks.size());
  for (const Outliner &Stack : Stacks)
    Outlines.push_back(Stack.outline(Forks));
  return Outlines;
}
