//===- Selection.cpp - The part of a profile to look at -------------------===//

#include "profile/analysis/Selection.h"
#include "profile/model/ProfileBuilder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace heapprof;

Expected<FramePattern> FramePattern::create(StringRef Text) {
  FramePattern Pattern(Text);
  if (std::string Problem; !Pattern.Expression->isValid(Problem))
    return createStringError("'" + Text +
                             "' is not a regular expression: " + Problem);
  return Pattern;
}

BitVector heapprof::findStacks(const Profile &P, const FrameTable &Frames,
                               function_ref<bool(StringRef)> Matches) {
  BitVector Found(P.Frames.size());
  for (auto [Id, F] : enumerate(P.Frames))
    Found[Id] = any_of(
        std::array{Frames.fullName(Id), Frames.shortName(Id),
                   P.string(F.Function), P.string(F.File), P.string(F.Module)},
        [&](StringRef Name) { return !Name.empty() && Matches(Name); });
  BitVector Stacks(P.Nodes.size());
  for (auto [Id, N] : drop_begin(enumerate(P.Nodes)))
    Stacks[Id] = Stacks[N.Caller] || Found[N.Callee];
  return Stacks;
}

static void warnOfNoMatch(const Selection &Wanted, StringRef Pattern) {
  if (Wanted.Warn)
    Wanted.Warn(("'" + Pattern + "' matches no frame").str());
}

void heapprof::filterContexts(Profile &P, const FrameTable &Frames,
                              const Selection &Wanted) {
  auto FindAny = [&](ArrayRef<FramePattern> Patterns) {
    BitVector All(P.Nodes.size());
    for (const FramePattern &Pattern : Patterns) {
      const BitVector Stacks = findStacks(
          P, Frames, [&](StringRef Name) { return Pattern.matches(Name); });
      if (Stacks.none())
        warnOfNoMatch(Wanted, Pattern.text());
      All |= Stacks;
    }
    return All;
  };
  const BitVector Focused = FindAny(Wanted.Focus);
  const BitVector Ignored = FindAny(Wanted.Ignore);
  for (std::vector<Context> *Table : {&P.Contexts, &P.PoolContexts})
    erase_if(*Table, [&](const Context &C) {
      return Ignored[C.Leaf] || (!Wanted.Focus.empty() && !Focused[C.Leaf]);
    });
}

static BitVector findWrappers(const Profile &P, const FrameTable &Frames,
                              const Selection &Wanted) {
  BitVector Wrappers(P.Frames.size());
  for (StringRef Name : Wanted.Wrappers) {
    // "operator[]" is a name, and no glob.
    const std::optional<GlobPattern> Glob =
        expectedToOptional(GlobPattern::create(Name));
    BitVector Found(P.Frames.size());
    for (auto [Id, F] : enumerate(P.Frames))
      Found[Id] = is_contained({Frames.shortName(Id), Frames.fullName(Id),
                                P.string(F.Function)},
                               Name) ||
                  (Glob && Glob->match(Frames.shortName(Id)));
    if (Found.none())
      warnOfNoMatch(Wanted, Name);
    Wrappers |= Found;
  }
  return Wrappers;
}

Error heapprof::cutWrappers(Profile &P, const FrameTable &Frames,
                            const Selection &Wanted) {
  if (Wanted.Wrappers.empty())
    return Error::success();
  const BitVector Wrappers = findWrappers(P, Frames, Wanted);
  std::vector<NodeId> Cut(P.Nodes.size(), RootNode);
  for (auto [Id, N] : drop_begin(enumerate(P.Nodes)))
    Cut[Id] =
        Cut[N.Caller] != N.Caller || Wrappers[N.Callee] ? Cut[N.Caller] : Id;

  std::vector<Context> Joined;
  DenseMap<std::pair<NodeId, StackKind>, size_t> Indices;
  for (Context &C : P.Contexts) {
    C.Leaf = Cut[C.Leaf];
    auto [It, IsNew] = Indices.try_emplace({C.Leaf, C.Kind}, Joined.size());
    if (IsNew)
      Joined.push_back(std::move(C));
    else if (!Joined[It->second].Stats.addConcurrent(C.Stats))
      return makeOverflowError();
  }
  P.Contexts = std::move(Joined);
  return Error::success();
}
