//===- StackOutline.cpp - The frames that matter --------------------------===//

#include "tools/profdata-heap/StackOutline.h"
#include "tools/profdata-heap/Names.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

/// So many of the user's frames are shown even if fewer would be unambiguous.
constexpr size_t MinUserFrames = 3;

namespace {

/// A stack, with its frames in the order in which a reader would want to see a
/// difference: the user's from the inside out, then the library's.
struct RankedStack {
  /// Innermost first.
  std::vector<FrameId> Frames;
  /// Indices into Frames. The first leads the outline.
  std::vector<size_t> Order;
  size_t NumUserFrames = 0;
};

/// Finds where sequences of frames part.
class Trie {
public:
  /// Returns the trie's node before each frame in the order of \p Stack.
  std::vector<size_t> insert(const RankedStack &Stack) {
    std::vector<size_t> Path;
    size_t Position = 0;
    for (size_t Index : Stack.Order) {
      Path.push_back(Position);
      auto [It, IsNew] =
          Edges.try_emplace({Position, Stack.Frames[Index]}, NumWays.size());
      if (IsNew) {
        ++NumWays[Position];
        NumWays.push_back(0);
      }
      Position = It->second;
    }
    ++NumWays[Position]; // To end here is to part from those that go on.
    return Path;
  }

  bool forksAt(size_t Position) const { return NumWays[Position] > 1; }

private:
  DenseMap<std::pair<size_t, FrameId>, size_t> Edges;
  std::vector<size_t> NumWays = {0};
};

} // namespace

static RankedStack rankFrames(const Profile &P, const Context &C) {
  RankedStack Stack;
  std::vector<size_t> Library;
  SmallVector<Node, 32> Nodes = P.stack(C);
  for (auto [Index, N] : enumerate(Nodes)) {
    Stack.Frames.push_back(N.Callee);
    // Start-up code is linked into the program, but it is not the user's.
    bool IsEntry = Index + 1 == Nodes.size() && Index > 0 && !Library.empty() &&
                   Library.back() == Index - 1 && P.frame(N).File == NoString;
    (IsEntry || isLibraryFrame(P, P.frame(N)) ? Library : Stack.Order)
        .push_back(Index);
  }
  Stack.NumUserFrames = Stack.Order.size();
  // Of the library frames below the user's, the outer ones say the most.
  if (!Stack.Order.empty())
    std::reverse(Library.data(), Library.data() + Stack.Order.front());
  append_range(Stack.Order, Library);
  return Stack;
}

static StackOutline makeOutline(const RankedStack &Stack, ArrayRef<size_t> Path,
                                const Trie &Forks) {
  StackOutline Outline;
  if (Stack.Frames.empty())
    return Outline;
  const size_t Lead = Stack.Order.front();
  const size_t AlwaysShown = Stack.NumUserFrames == 0
                                 ? MinUserFrames
                                 : std::min(MinUserFrames, Stack.NumUserFrames);
  std::vector<bool> Shown(Stack.Frames.size());
  for (auto [Rank, Index] : enumerate(Stack.Order))
    Shown[Index] =
        Rank < AlwaysShown || Index + 1 == Lead || Forks.forksAt(Path[Rank]);

  for (size_t Index = Lead; Index-- > 0;)
    if (Shown[Index])
      Outline.Callees.push_back(Stack.Frames[Index]);
  size_t Skipped = 0;
  for (size_t Index = Lead; Index < Stack.Frames.size(); ++Index) {
    if (Shown[Index])
      Outline.Callers.push_back(
          {Stack.Frames[Index], std::exchange(Skipped, 0)});
    else
      ++Skipped;
  }
  return Outline;
}

std::vector<StackOutline>
heapprof::outlineStacks(const Profile &P, ArrayRef<const Context *> Contexts) {
  Trie Forks;
  std::vector<RankedStack> Stacks;
  std::vector<std::vector<size_t>> Paths;
  for (const Context *C : Contexts) {
    Stacks.push_back(rankFrames(P, *C));
    Paths.push_back(Forks.insert(Stacks.back()));
  }
  std::vector<StackOutline> Outlines;
  for (auto [Stack, Path] : zip_equal(Stacks, Paths))
    Outlines.push_back(makeOutline(Stack, Path, Forks));
  return Outlines;
}
