//===- Sites.cpp - The line that answers for a context --------------------===//

#include "tools/profdata-heap/findings/Sites.h"
#include "profile/analysis/Demangle.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

/// How many frames above a call are searched for a line to name.
constexpr unsigned MaxCallersSearched = 32;

/// The parts of the C++ library that keep their memory to themselves. With the
/// rest, the user decides what is allocated.
constexpr StringLiteral PrivateInStandardLibrary[] = {
    "stable_sort", "stable_partition", "inplace_merge", "regex",
    "fstream",     "filebuf",          "filesystem",    "locale"};

/// Marks the functions of other libraries that allocate just the block that
/// their caller asks for.
constexpr StringLiteral HandingOver[] = {"alloc",    "memalign", "operator new",
                                         "dup",      "asprintf", "getline",
                                         "getdelim", "realpath", "getcwd"};

std::vector<Site> findings::splitIntoSites(ArrayRef<SiteContext> Sorted) {
  std::vector<Site> Sites;
  while (!Sorted.empty()) {
    Sites.push_back(Sorted.take_while(
        [&](const SiteContext &M) { return M.Key == Sorted.front().Key; }));
    Sorted = Sorted.drop_front(Sites.back().size());
  }
  return Sites;
}

/// The nearest of \p From and its callers that is a line of the user's.
NodeId SiteFinder::findSource(NodeId From) const {
  const Profile &P = V.profile();
  for (unsigned I = 0; I < MaxCallersSearched && From != RootNode; ++I) {
    if (P.frame(P.Nodes[From]).File != NoString && V.frames().isUserCode(From))
      return From;
    From = P.Nodes[From].Caller;
  }
  return RootNode;
}

NodeId SiteFinder::ownLine(const Context &C) const {
  // Nobody can edit a site in a stripped or statically linked library.
  const NodeId Innermost = V.siteOf(C);
  const NodeId Source = findSource(Innermost);
  return Source == RootNode ? Innermost : Source;
}

uint64_t SiteFinder::keyOf(NodeId Call) const {
  if (Call == RootNode)
    return 0;
  const Node &N = V.profile().Nodes[Call];
  const Frame &F = V.profile().frame(N);
  return F.File == NoString ? N.Callee + 1ULL
                            : (uint64_t{F.File} << 32) | F.Line;
}

std::string SiteFinder::describe(NodeId Call) const {
  const Profile &P = V.profile();
  const Frame &F = P.frame(P.Nodes[Call]);
  const StringRef Name = V.frames().shortName(P.Nodes[Call].Callee);
  if (F.File == NoString)
    return Name.str();
  return (Name + " (" + sys::path::filename(P.string(F.File)) + ":" +
          Twine(F.Line) + ")")
      .str();
}

/// The frame below \p Call in the stack of \p C, or \p Call if it is the leaf.
NodeId SiteFinder::calleeOf(const Context &C, NodeId Call) const {
  NodeId Callee = C.Leaf;
  // Callers have lower numbers.
  while (V.profile().Nodes[Callee].Caller > Call)
    Callee = V.profile().Nodes[Callee].Caller;
  return Callee;
}

Wrapping SiteFinder::wrappingOf(NodeId Call, NodeId Callee) const {
  const std::pair Frames(V.profile().Nodes[Call].Callee,
                         V.profile().Nodes[Callee].Callee);
  auto [It, IsNew] = KnownWrappers.try_emplace(Frames);
  if (IsNew)
    It->second = classifyWrapper(V, Frames.first, Frames.second);
  return It->second;
}

/// Returns the call of the outermost wrapper around \p Call, or else \p Call. A
/// possible wrapper needs several callers, or a wrapper as its caller.
NodeId SiteFinder::skipWrappers(NodeId Call, NodeId Callee,
                                bool SizesVary) const {
  const Profile &P = V.profile();
  NodeId Line = Call;
  for (unsigned I = 0; I < MaxCallersSearched; ++I) {
    const Wrapping Kind = wrappingOf(Call, Callee);
    if (Kind == Wrapping::None || (Kind == Wrapping::Possible && !SizesVary))
      break;
    NodeId Caller = findSource(P.Nodes[Call].Caller);
    if (Caller == RootNode && P.frame(P.Nodes[Call]).File == NoString)
      Caller = V.frames().nearestUserCall(P.Nodes[Call].Caller);
    if (Caller == RootNode)
      break;
    if (Kind == Wrapping::Certain || V.frames().isShared(Call))
      Line = Caller;
    Callee = std::exchange(Call, Caller);
  }
  return Line;
}

NodeId SiteFinder::callerOf(NodeId Callee) const {
  const NodeId Call = findSource(V.profile().Nodes[Callee].Caller);
  return Call == RootNode ? RootNode
                          : skipWrappers(Call, Callee, /*SizesVary=*/true);
}

NodeId SiteFinder::findLibraryCall(const Context &C) const {
  const NodeId Source = findSource(C.Leaf);
  if (Source == RootNode || Source == C.Leaf)
    return RootNode;
  const Profile &P = V.profile();
  const NodeId Entry = calleeOf(C, Source);
  const StringRef Name = V.frames().shortName(P.Nodes[Entry].Callee);
  auto IsInName = [&](StringRef Part) {
    return Name.contains_insensitive(Part);
  };
  if (Name.starts_with("std::") || Name.starts_with("__gnu_cxx::"))
    return any_of(PrivateInStandardLibrary, IsInName) ? Entry : RootNode;
  // Rust's library consists of containers too.
  if (P.frame(P.Nodes[Entry]).File != NoString &&
      demangleRust(P.string(P.frame(P.Nodes[Entry]).Function)))
    return RootNode;
  return Name.starts_with("__cxa_") || none_of(HandingOver, IsInName)
             ? Entry
             : RootNode;
}

std::vector<SiteContext> SiteFinder::placeContexts() const {
  const Profile &P = V.profile();
  std::vector<SiteContext> All;
  All.reserve(P.Contexts.size());
  DenseMap<uint64_t, Range> SizesOfLine;
  for (const Context &C : P.Contexts) {
    const NodeId Own = ownLine(C);
    All.push_back({{}, &C, Own, Own, findLibraryCall(C)});
    if (C.Stats.has(Measure::Sizes))
      SizesOfLine[keyOf(Own)].add(C.Stats.Size);
  }
  for (SiteContext &M : All) {
    const Range Sizes = SizesOfLine.lookup(keyOf(M.Own));
    if (M.Own != RootNode)
      M.Line =
          skipWrappers(M.Own, calleeOf(*M.C, M.Own), Sizes.Min < Sizes.Max);
    M.Key.first = keyOf(M.Line);
    if (M.Library != RootNode)
      M.Key.second = P.frame(P.Nodes[M.Library]).Function + 1ULL;
  }
  sort(All);
  return All;
}
