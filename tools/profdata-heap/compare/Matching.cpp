//===- Matching.cpp - Match the contexts of two versions ------------------===//

#include "tools/profdata-heap/compare/Matching.h"
#include "tools/profdata-heap/compare/Alignment.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

/// Whether \p Text begins with what compilers append to a function's copies.
static bool startsWithCloneSuffix(StringRef Text) {
  if (Text.starts_with(" (.") || Text.starts_with(" [clone ."))
    return true;
  if (!Text.consume_front(".") || Text.empty())
    return false;
  constexpr StringLiteral Words[] = {"llvm",   "cold",        "part",
                                     "isra",   "constprop",   "lto_priv",
                                     "__uniq", "specialized", "localalias"};
  return isDigit(Text.front()) ||
         is_contained(Words, Text.take_while([](char C) {
           return isAlnum(C) || C == '_';
         }));
}

/// Drops from a demangled name what a rebuild may change: a clone's suffix, and
/// the numbers of lambdas and unnamed types.
static std::string stableName(StringRef Name) {
  std::string Stable;
  while (!Name.empty() && (Stable.empty() || !startsWithCloneSuffix(Name))) {
    Stable += Name.front();
    Name = Name.drop_front();
    for (StringRef Numbered : {"$_", "'lambda", "'unnamed", ")#"})
      if (StringRef(Stable).ends_with(Numbered))
        Name = Name.drop_while(isDigit);
  }
  return Stable;
}

static CallTotals totalsOf(const Figures &F) {
  const bool HasAll = F.has(Measure::Allocations);
  return {.Used = true,
          .Objects = HasAll ? F.Allocations : F.LeakedObjects,
          .Bytes = HasAll ? F.Bytes : F.LeakedBytes,
          .Accesses = F.Accesses ? F.Accesses->Total : 0,
          .Size = F.has(Measure::Sizes) ? F.Size : Range()};
}

namespace {

/// Identifies a function, a call or a stack. What is the same in both versions
/// has the same label. 0 stands for nothing.
using Label = uint64_t;
using Key = std::tuple<uint64_t, uint64_t, uint64_t>;

/// Hands out the labels of one round.
class Labels {
public:
  Label fresh() { return ++Last; }
  Label ofName(StringRef Name) { return orFresh(Names[Name]); }
  Label ofPath(Label Callers, Label Callee) {
    return orFresh(Paths[{Callers, Callee}]);
  }

private:
  Label orFresh(Label &Known) {
    if (Known == 0)
      Known = fresh();
    return Known;
  }

  Label Last = 0;
  StringMap<Label> Names;
  DenseMap<std::pair<Label, Label>, Label> Paths;
};

struct CallSite {
  /// The caller and the callee, which is 0 for the allocator.
  std::pair<Label, Label> Functions;
  /// Sorts as the source does.
  std::tuple<StringRef, StringRef, uint64_t, uint32_t> Position;
  Call Features;
  Label Id = 0;
};

/// One version's stacks, as a round sees them.
class Version {
public:
  Version(const View &V, MatchKind Round, Labels &Shared);

  /// Sorted by Functions, and then by Position.
  std::vector<CallSite *> sortedCalls();
  /// Needs the Id of every call.
  void labelPaths();
  /// Unset if the round has nothing to go by.
  std::optional<Key> keyOf(const Context &C);

private:
  Label functionOf(NodeId Id);
  CallSite &callAt(NodeId Id, Label Callee);

  const View &V;
  const Profile &P;
  MatchKind Round;
  Labels &Shared;
  /// The label of each function, indexed by the StringId of its name.
  std::vector<Label> Functions;
  MapVector<std::tuple<Label, Label, StringId, uint64_t, uint32_t>, CallSite>
      Calls;
  /// By NodeId: the innermost frame that the round looks at, and for those of
  /// them that contexts use, their caller and the label of all their callers.
  std::vector<NodeId> Innermost;
  std::vector<NodeId> Callers;
  std::vector<Label> Paths;
};

} // namespace

Version::Version(const View &V, MatchKind Round, Labels &Shared)
    : V(V), P(V.profile()), Round(Round), Shared(Shared),
      Functions(P.Strings.size()) {
  if (Round == MatchKind::Site)
    return;
  std::vector<CallTotals> Allocated(P.Nodes.size());
  for (const Context &C : P.Contexts)
    Allocated[C.Leaf].add(totalsOf(C.Stats));
  for (NodeId Id : reverse(seq<NodeId>(1, P.Nodes.size())))
    Allocated[P.Nodes[Id].Caller].add(Allocated[Id]);

  Innermost.resize(P.Nodes.size());
  Callers.resize(P.Nodes.size());
  const bool IsLoose = Round == MatchKind::UserFrames;
  for (NodeId Id : seq<NodeId>(1, P.Nodes.size())) {
    NodeId Caller = Innermost[P.Nodes[Id].Caller];
    if (!Allocated[Id].Used || (IsLoose && !V.frames().isUserCode(Id))) {
      Innermost[Id] = Caller;
      continue;
    }
    Innermost[Id] = Id;
    if (Caller == RootNode)
      continue;
    if (IsLoose && functionOf(Caller) == functionOf(Id))
      Caller = Callers[Caller];
    else
      callAt(Caller, functionOf(Id)).Features.Allocated.add(Allocated[Id]);
    Callers[Id] = Caller;
  }
  for (const Context &C : P.Contexts)
    if (const NodeId Leaf = Innermost[C.Leaf]; Leaf != RootNode)
      callAt(Leaf, 0).Features.Allocated.add(totalsOf(C.Stats));
}

/// Functions of one name, such as static ones and lambdas, count as one. Their
/// calls are still told apart.
Label Version::functionOf(NodeId Id) {
  const FrameId Callee = P.Nodes[Id].Callee;
  const StringId Function = P.Frames[Callee].Function;
  Label &Known = Functions[Function];
  if (Known != 0)
    return Known;
  StringRef Name;
  if (Function != NoString)
    Name = Round == MatchKind::Stack ? V.frames().fullName(Callee)
                                     : V.frames().shortName(Callee);
  Known = Shared.ofName(stableName(Name));
  return Known;
}

CallSite &Version::callAt(NodeId Id, Label Callee) {
  const Frame &F = P.frame(P.Nodes[Id]);
  const bool HasFile = F.File != NoString;
  const StringId FileOrModule = HasFile ? F.File : F.Module;
  const uint64_t Line = HasFile ? F.Line : F.Offset;
  const Label Caller = functionOf(Id);
  auto [It, IsNew] =
      Calls.try_emplace({Caller, Callee, FileOrModule, Line, F.Column});
  if (IsNew) {
    const StringRef File = sys::path::filename(P.string(FileOrModule));
    It->second = {.Functions = {Caller, Callee},
                  .Position = {File, P.string(FileOrModule), Line, F.Column},
                  .Features = {File, Line - F.FunctionLine, F.Column, {}}};
  }
  return It->second;
}

std::vector<CallSite *> Version::sortedCalls() {
  std::vector<CallSite *> Sorted;
  Sorted.reserve(Calls.size());
  for (CallSite &Site : make_second_range(Calls))
    Sorted.push_back(&Site);
  std::ranges::sort(Sorted, [](const CallSite *A, const CallSite *B) {
    return std::tie(A->Functions, A->Position) <
           std::tie(B->Functions, B->Position);
  });
  return Sorted;
}

void Version::labelPaths() {
  Paths.resize(Callers.size());
  for (auto [Id, Caller] : enumerate(Callers))
    if (Caller != RootNode)
      Paths[Id] =
          Shared.ofPath(Paths[Caller], callAt(Caller, functionOf(Id)).Id);
}

std::optional<Key> Version::keyOf(const Context &C) {
  if (Round == MatchKind::Site) {
    const NodeId Site = V.siteOf(C);
    if (Site == RootNode || P.frame(P.Nodes[Site]).Function == NoString)
      return std::nullopt;
    const CallTotals Own = totalsOf(C.Stats);
    return Key(functionOf(Site), Own.Objects, Own.Bytes);
  }
  const bool IsStrict = Round == MatchKind::Stack;
  const uint64_t Kind = IsStrict ? static_cast<uint64_t>(C.Kind) : 0;
  const NodeId Leaf = Innermost[C.Leaf];
  if (Leaf == RootNode)
    return valueIf(IsStrict, Key(0, 0, Kind));
  return Key(Paths[Leaf], callAt(Leaf, 0).Id, Kind);
}

/// Gives every call a label, which it shares with its match in the other
/// version.
static void labelCalls(ArrayRef<CallSite *> Base, ArrayRef<CallSite *> New,
                       Labels &Shared) {
  for (CallSite *Site : concat<CallSite *const>(Base, New))
    Site->Id = Shared.fresh();
  while (!Base.empty() && !New.empty()) {
    const auto Next = std::min(Base.front()->Functions, New.front()->Functions);
    auto FeaturesOfNext = [&](ArrayRef<CallSite *> Sites) {
      SmallVector<Call, 4> Features;
      for (; !Sites.empty() && Sites.front()->Functions == Next;
           Sites = Sites.drop_front())
        Features.push_back(Sites.front()->Features);
      return Features;
    };
    const SmallVector<Call, 4> InBase = FeaturesOfNext(Base);
    const SmallVector<Call, 4> InNew = FeaturesOfNext(New);
    for (auto [I, J] : alignCalls(InBase, InNew))
      New[J]->Id = Base[I]->Id;
    Base = Base.drop_front(InBase.size());
    New = New.drop_front(InNew.size());
  }
}

/// Moves the contexts that \p Round matches from \p Left to \p Matches.
static void matchRound(const View &Base, const View &New, MatchKind Round,
                       Match &Left, std::vector<Match> &Matches) {
  Labels Shared;
  Version Before(Base, Round, Shared);
  Version After(New, Round, Shared);
  labelCalls(Before.sortedCalls(), After.sortedCalls(), Shared);

  MapVector<Key, Match> Candidates;
  auto Sort = [&](Version &Side, ContextList Match::*List) {
    Side.labelPaths();
    for (const Context *C : std::exchange(Left.*List, {})) {
      const std::optional<Key> K = Side.keyOf(*C);
      ((K ? Candidates[*K] : Left).*List).push_back(C);
    }
  };
  Sort(Before, &Match::Base);
  Sort(After, &Match::New);

  for (Match &M : make_second_range(Candidates)) {
    const size_t NumPairs = M.Base.size() * M.New.size();
    if (NumPairs == 0 || (Round == MatchKind::Site && NumPairs > 1)) {
      Left.Base.append(M.Base);
      Left.New.append(M.New);
    } else {
      M.Kind = Round;
      Matches.push_back(std::move(M));
    }
  }
}

std::vector<Match> compare::matchContexts(const View &Base, const View &New) {
  Match Left;
  append_range(Left.Base, make_pointer_range(Base.profile().Contexts));
  append_range(Left.New, make_pointer_range(New.profile().Contexts));
  std::vector<Match> Matches;
  for (MatchKind Round :
       {MatchKind::Stack, MatchKind::UserFrames, MatchKind::Site})
    if (!Left.Base.empty() && !Left.New.empty())
      matchRound(Base, New, Round, Left, Matches);
  for (const Context *C : Left.Base)
    Matches.push_back({.Base = {C}, .New = {}});
  for (const Context *C : Left.New)
    Matches.push_back({.Base = {}, .New = {C}});
  return Matches;
}
