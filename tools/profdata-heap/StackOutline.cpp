//===- StackOutline.cpp - The frames that matter --------------------------===//

#include "tools/profdata-heap/StackOutline.h"
#include "tools/profdata-heap/Names.h"
#include "llvm/ADT/BitVector.h"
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
      auto [It, IsNew] =
          Edges.try_emplace({Position, S.Key, S.IsFunction}, NumWays.size());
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
  DenseMap<std::tuple<size_t, uint32_t, uint8_t>, size_t> Edges;
  std::vector<size_t> NumWays = {0};
};

class Outliner {
public:
  Outliner(const Profile &P, const Context &C, const BitVector &Shared)
      : P(P), Stack(P.stack(C)) {
    for (auto [Depth, N] : enumerate(Stack))
      if (!isLibraryFrame(P, P.frame(N)))
        UserDepths.push_back(Depth);
    // The entry point is linked into the program, but it is not the user's.
    if (!UserDepths.empty() && isEntryPoint(UserDepths.back()))
      UserDepths.pop_back();
    if (UserDepths.empty())
      append_range(UserDepths, seq(Stack.size()));
    else
      dropWrappers(Shared);
  }

  void addTo(Trie &Forks) { Path = Forks.insert(steps()); }
  StackOutline outline(const Trie &Forks) const;

private:
  bool isEntryPoint(size_t Depth) const {
    return Depth + 1 == Stack.size() && Depth > 0 &&
           P.frame(Stack[Depth]).File == NoString &&
           isLibraryFrame(P, P.frame(Stack[Depth - 1]));
  }
  size_t lead() const { return UserDepths.empty() ? 0 : UserDepths.front(); }
  void dropWrappers(const BitVector &Shared);
  std::vector<Step> steps() const;

  const Profile &P;
  SmallVector<Node, 32> Stack;
  /// All frames, if the user has none.
  std::vector<size_t> UserDepths;
  std::vector<size_t> Path;
};

} // namespace

/// Marks, by StringId, the functions that are called from several places.
static BitVector findSharedFunctions(const Profile &P) {
  BitVector Shared(P.Strings.size());
  DenseMap<StringId, FrameId> FirstCaller;
  for (const Node &N : drop_begin(P.Nodes)) {
    if (N.Caller == RootNode)
      continue;
    StringId Function = P.frame(N).Function;
    FrameId Caller = P.Nodes[N.Caller].Callee;
    if (FirstCaller.try_emplace(Function, Caller).first->second != Caller)
      Shared.set(Function);
  }
  return Shared;
}

/// The user's own allocator says as little as the library's. It is taken to be
/// the innermost functions with "alloc" in their names, up to the last one that
/// is shared.
void Outliner::dropWrappers(const BitVector &Shared) {
  auto End = UserDepths.begin();
  for (auto It = End; It + 1 != UserDepths.end(); ++It) {
    const Frame &F = P.frame(Stack[*It]);
    if (!StringRef(shortFunctionName(P, F)).contains_insensitive("alloc"))
      break;
    if (Shared[F.Function])
      End = It + 1;
  }
  UserDepths.erase(UserDepths.begin(), End);
}

/// In the order in which a reader would want to see a difference: the user's
/// frames, then which functions those called, then anything.
std::vector<Step> Outliner::steps() const {
  std::vector<Step> Steps;
  Steps.reserve(UserDepths.size() + lead() + Stack.size());
  for (size_t Depth : UserDepths)
    Steps.push_back({Depth, Stack[Depth].Callee});
  for (size_t Depth : reverse(seq(lead())))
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
  for (size_t Depth : reverse(seq(lead())))
    if (Shown[Depth] || Depth + 1 == lead())
      Outline.Callees.push_back(Stack[Depth].Callee);
  size_t Skipped = 0;
  for (size_t Depth : seq(lead(), Stack.size())) {
    if (Shown[Depth])
      Outline.Callers.push_back(
          {Stack[Depth].Callee, std::exchange(Skipped, 0)});
    else
      ++Skipped;
  }
  return Outline;
}

std::vector<StackOutline>
heapprof::outlineStacks(const Profile &P, ArrayRef<const Context *> Contexts) {
  const BitVector Shared = findSharedFunctions(P);
  Trie Forks;
  std::vector<Outliner> Stacks;
  Stacks.reserve(Contexts.size());
  for (const Context *C : Contexts)
    Stacks.emplace_back(P, *C, Shared).addTo(Forks);
  std::vector<StackOutline> Outlines;
  Outlines.reserve(Stacks.size());
  for (const Outliner &Stack : Stacks)
    Outlines.push_back(Stack.outline(Forks));
  return Outlines;
}
