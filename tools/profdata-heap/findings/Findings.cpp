//===- Findings.cpp - What a person should fix ----------------------------===//
//
// Contexts are grouped by site, and each site is shown to the rules. It gets at
// most one finding about waste. Only the findings that are kept are put into
// words.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/findings/Findings.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

/// Further sites that leak share one finding.
constexpr size_t MaxLeakSites = 20;
/// How many frames above a site are searched for a line to name.
constexpr unsigned MaxCallersSearched = 32;
/// A later rule displaces an earlier one with this many times its impact.
constexpr double DisplacingRatio = 4;

namespace {

struct SiteContext {
  /// Equal for the contexts of one site, in all instances of a template.
  uint64_t Key;
  const Context *C;

  auto operator<=>(const SiteContext &) const = default;
};

struct Candidate {
  const Rule *Matched;
  double Impact;
  ArrayRef<SiteContext> Site;
};

} // namespace

/// The nearest of \p From and its callers that is a line of the user's.
static NodeId findSource(const View &V, NodeId From) {
  const Profile &P = V.profile();
  for (unsigned I = 0; I < MaxCallersSearched && From != RootNode; ++I) {
    if (P.frame(P.Nodes[From]).File != NoString && V.frames().isUserCode(From))
      return From;
    From = P.Nodes[From].Caller;
  }
  return RootNode;
}

/// Nobody can edit a site in a stripped or statically linked library.
static NodeId lineToEdit(const View &V, const Context &C) {
  const NodeId Site = V.siteOf(C);
  const NodeId Source = findSource(V, Site);
  return Source == RootNode ? Site : Source;
}

static uint64_t keyOf(const Profile &P, NodeId Site) {
  if (Site == RootNode)
    return 0;
  const Frame &F = P.frame(P.Nodes[Site]);
  return F.File == NoString ? P.Nodes[Site].Callee + 1ULL
                            : (uint64_t{F.File} << 32) | F.Line;
}

static std::vector<SiteContext> sortBySite(const View &V) {
  const Profile &P = V.profile();
  std::vector<SiteContext> All;
  All.reserve(P.Contexts.size());
  for (const Context &C : P.Contexts)
    All.push_back({keyOf(P, lineToEdit(V, C)), &C});
  sort(All);
  return All;
}

/// Unset if \p R picks none of \p AtSite, or if their sum overflows.
static std::optional<PickedContexts>
gather(const ProfileFacts &P, const Rule &R, ArrayRef<SiteContext> AtSite) {
  PickedContexts S;
  for (const SiteContext &M : AtSite) {
    if (!R.Picks(P, *M.C))
      continue;
    if (!S.Sum.addConcurrent(M.C->Stats))
      return std::nullopt;
    S.Contexts.push_back(M.C);
    if (M.C->Stats.*R.Size > S.Contexts.front()->Stats.*R.Size)
      std::swap(S.Contexts.front(), S.Contexts.back());
  }
  if (S.Contexts.empty())
    return std::nullopt;
  S.IsWholeSite = S.Contexts.size() == AtSite.size();
  return S;
}

static std::optional<Candidate> weigh(const ProfileFacts &P, const Rule &R,
                                      ArrayRef<SiteContext> Site) {
  if (const std::optional<PickedContexts> S = gather(P, R, Site))
    if (const std::optional<double> Impact = R.Impact(P, *S))
      return Candidate{&R, *Impact, Site};
  return std::nullopt;
}

static std::optional<Candidate> findWaste(const ProfileFacts &P,
                                          ArrayRef<SiteContext> Site) {
  std::optional<Candidate> Best;
  for (const Rule &R : wasteRules())
    if (const std::optional<Candidate> C = weigh(P, R, Site);
        C && (!Best || C->Impact > DisplacingRatio * Best->Impact))
      Best = C;
  return Best;
}

/// The first of the user's calls above the site in which \p C differs from \p
/// Other, or RootNode.
static NodeId findDivergingCall(const View &V, const Context &C,
                                const Context &Other) {
  const Profile &P = V.profile();
  NodeId Ours = lineToEdit(V, C);
  NodeId Theirs = lineToEdit(V, Other);
  for (unsigned I = 0;
       I < MaxCallersSearched && Ours != RootNode && Theirs != RootNode; ++I) {
    Ours = findSource(V, P.Nodes[Ours].Caller);
    Theirs = findSource(V, P.Nodes[Theirs].Caller);
    if (keyOf(P, Ours) != keyOf(P, Theirs))
      return Ours;
  }
  return RootNode;
}

/// Where a site serves several callers, the fault may be with one of them.
static std::string describeCaller(const View &V, const PickedContexts &S,
                                  ArrayRef<SiteContext> Site) {
  const Profile &P = V.profile();
  const Context *Other = S.Contexts.size() > 1
                             ? S.Contexts[1]
                             : Site[Site[0].C == S.Contexts[0] ? 1 : 0].C;
  const NodeId Caller = findDivergingCall(V, *S.Contexts[0], *Other);
  if (Caller == RootNode)
    return "";
  const Frame &F = P.frame(P.Nodes[Caller]);
  return (" The costliest stack passes through " +
          V.frames().shortName(P.Nodes[Caller].Callee) + " (" +
          sys::path::filename(P.string(F.File)) + ":" + Twine(F.Line) + ").")
      .str();
}

/// Adds a finding about \p AtSite, which are those of \p NumSites sites.
static void report(const ProfileFacts &P, const Rule &R,
                   ArrayRef<SiteContext> AtSite, size_t NumSites, double Impact,
                   std::vector<Finding> &Found) {
  std::optional<PickedContexts> S = gather(P, R, AtSite);
  if (!S)
    return;
  sort(S->Contexts, [&](const Context *A, const Context *B) {
    return std::pair(B->Stats.*R.Size, A) < std::pair(A->Stats.*R.Size, B);
  });
  Finding &F = Found.emplace_back();
  F.Kind = R.Kind;
  F.Impact = Impact;
  F.Site = lineToEdit(P.V, *S->Contexts.front());
  F.Contexts = S->Contexts;
  R.Describe(P, *S, F);
  if (NumSites > 1)
    F.Title += " at " + formatCount(NumSites) + " other sites";
  else if (AtSite.size() > 1)
    F.Evidence += describeCaller(P.V, *S, AtSite);
  if (P.Estimated)
    F.Evidence += " The figures are estimated from samples.";
}

/// Adds what is wrong with one site.
static void examine(const ProfileFacts &P, ArrayRef<SiteContext> Site,
                    bool BytesOnly, std::vector<Candidate> &Candidates) {
  const size_t Before = Candidates.size();
  auto Add = [&](const std::optional<Candidate> &C) {
    if (C)
      Candidates.push_back(*C);
  };
  const NodeId Line = lineToEdit(P.V, *Site.front().C);
  const bool IsUserCode = Line != RootNode && P.V.frames().isUserCode(Line);
  if (IsUserCode)
    for (const Rule &R : byteRules())
      Add(weigh(P, R, Site));
  if (BytesOnly)
    return;
  // A finding on unused bytes already says why the memory is cold.
  const bool Explained = Candidates.size() != Before;
  if (const std::optional<Candidate> C =
          IsUserCode ? findWaste(P, Site) : std::nullopt;
      C && (!Explained || C->Matched->Kind != "cold"))
    Add(C);
  for (const Rule &R : concat<const Rule>(leakRules(), footprintRules()))
    Add(weigh(P, R, Site));
}

static std::vector<Finding> findAtSites(const ProfileFacts &P, bool BytesOnly) {
  const std::vector<SiteContext> All = sortBySite(P.V);
  std::vector<Candidate> Candidates;
  for (ArrayRef<SiteContext> Rest = All; !Rest.empty();) {
    const ArrayRef<SiteContext> Site = Rest.take_while(
        [&](const SiteContext &M) { return M.Key == Rest.front().Key; });
    Rest = Rest.drop_front(Site.size());
    examine(P, Site, BytesOnly, Candidates);
  }
  sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return std::tuple(-A.Impact, A.Site.front().Key, A.Matched->Kind,
                      A.Matched) < std::tuple(-B.Impact, B.Site.front().Key,
                                              B.Matched->Kind, B.Matched);
  });

  std::vector<Finding> Found;
  struct Leaks {
    size_t NumSites = 0;
    std::vector<SiteContext> Others;
  };
  std::map<const Rule *, Leaks> ByRule;
  for (const Candidate &C : Candidates) {
    if (C.Matched->Kind == "leak" &&
        ++ByRule[C.Matched].NumSites > MaxLeakSites)
      append_range(ByRule[C.Matched].Others, C.Site);
    else
      report(P, *C.Matched, C.Site, 1, C.Impact, Found);
  }
  for (const auto &[R, Of] : ByRule)
    if (!Of.Others.empty())
      report(P, *R, Of.Others, Of.NumSites - MaxLeakSites, /*Impact=*/0, Found);
  return Found;
}

std::vector<Finding> heapprof::findProblems(const View &V) {
  ProfileFacts P(V);
  std::vector<Finding> OfFields = findFieldProblems(P);
  std::vector<Finding> Found = findAtSites(P, /*BytesOnly=*/false);
  for (Finding &F : OfFields) {
    F.Site = lineToEdit(V, *F.Contexts.front());
    Found.push_back(std::move(F));
  }
  if (const View *Pools = V.pools()) {
    ProfileFacts OfPools(*Pools);
    OfPools.InUnusedFields = std::move(P.InUnusedFields);
    OfPools.InWriteOnlyFields = std::move(P.InWriteOnlyFields);
    append_range(Found, findAtSites(OfPools, /*BytesOnly=*/true));
  }
  // Equal impacts keep their order.
  auto Order = to_vector(make_pointer_range(Found));
  std::ranges::sort(Order, {},
                    [](const Finding *F) { return std::pair(-F->Impact, F); });
  std::vector<Finding> Ranked;
  Ranked.reserve(Order.size());
  for (Finding *F : Order)
    Ranked.push_back(std::move(*F));
  return Ranked;
}
