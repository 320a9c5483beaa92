//===- Findings.cpp - What a person should fix ----------------------------===//
//
// Contexts are grouped by site, and each site is shown to the rules. It gets at
// most one finding about waste. The callers of a wrapper that get no finding of
// their own are then shown to the rules together. Only the findings that are
// kept are put into words.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/findings/Findings.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Origin.h"
#include "tools/profdata-heap/findings/Rules.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

/// Further sites that leak share one finding.
constexpr size_t MaxLeakSites = 20;
/// A later rule displaces an earlier one with this many times its impact.
constexpr double DisplacingRatio = 4;
/// The parts of one structure are allocated within so many frames of its root.
constexpr unsigned MaxDepthOfPart = 3;

namespace {

struct Candidate {
  const Rule *Matched;
  double Impact;
  std::vector<SiteContext> AtSite;
};

} // namespace

/// Unset if \p R picks none of \p AtSite, or if their sum overflows.
static std::optional<PickedContexts> gather(const ProfileFacts &P,
                                            const Rule &R, Site AtSite) {
  PickedContexts S;
  S.AtSite = AtSite;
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
  return S;
}

/// Returns the one of \p Rivals that fits best, if any does.
static std::optional<Candidate> weigh(const ProfileFacts &P,
                                      ArrayRef<Rule> Rivals, Site AtSite) {
  std::optional<Candidate> Best;
  for (const Rule &R : Rivals)
    if (const std::optional<PickedContexts> S = gather(P, R, AtSite))
      if (const std::optional<double> Impact = R.Impact(P, *S);
          Impact && (!Best || *Impact > DisplacingRatio * Best->Impact))
        Best = {&R, *Impact, AtSite.vec()};
  return Best;
}

/// Returns at most one candidate for each of \p Sites, and for each wrapper.
static std::vector<Candidate>
examine(const ProfileFacts &P, ArrayRef<Rule> Rivals, ArrayRef<Site> Sites) {
  std::vector<Candidate> Candidates;
  std::vector<SiteContext> Wrapped;
  for (const Site AtSite : Sites) {
    if (std::optional<Candidate> C = weigh(P, Rivals, AtSite)) {
      Candidates.push_back(std::move(*C));
      continue;
    }
    for (const SiteContext &M : AtSite)
      if (M.Own != M.Line)
        Wrapped.emplace_back(M).Key.first = P.Sites.keyOf(M.Own);
  }
  sort(Wrapped);
  for (const Site AtWrapper : splitIntoSites(Wrapped))
    if (std::optional<Candidate> C = weigh(P, Rivals, AtWrapper))
      Candidates.push_back(std::move(*C));
  return Candidates;
}

/// Whether the objects of \p Inner look like parts of those of \p Outer: the
/// function that allocates these calls the other, and they are as many and live
/// for about as long. Then one repair does for both.
static bool isPartOf(const ProfileFacts &P, const Candidate &Inner,
                     const Candidate &Outer) {
  const std::optional<PickedContexts> In =
      gather(P, *Inner.Matched, Inner.AtSite);
  const std::optional<PickedContexts> Out =
      gather(P, *Outer.Matched, Outer.AtSite);
  if (!In || !Out || In->isInLibrary() || Out->isInLibrary() ||
      isMostlyTemporary(Out->Sum))
    return false;
  const double Count = shareOf(In->Sum.Allocations, Out->Sum.Allocations);
  const double Lifetime =
      shareOf(In->Sum.TotalLifetimeNs, Out->Sum.TotalLifetimeNs);
  if (Count < 0.99 || Count > 1.01 || Lifetime < 0.5 || Lifetime > 2)
    return false;
  const Profile &Whole = P.V.profile();
  const Node &Root = Whole.Nodes[P.Sites.ownLine(*Out->Contexts.front())];
  NodeId Id = P.Sites.ownLine(*In->Contexts.front());
  for (unsigned I = 0; I < MaxDepthOfPart && Id != RootNode; ++I) {
    Id = Whole.Nodes[Id].Caller;
    if (Id != RootNode && Whole.Nodes[Id].Caller == Root.Caller &&
        Whole.frame(Whole.Nodes[Id]).Function == Whole.frame(Root).Function)
      return true;
  }
  return false;
}

/// Makes one candidate of the churn of a structure and that of its parts.
static void joinParts(const ProfileFacts &P, std::vector<Candidate> &Waste) {
  SmallVector<Candidate *> Churning;
  for (Candidate &C : Waste)
    if (C.Matched->Kind == "churn")
      Churning.push_back(&C);
  for (Candidate *Outer : Churning) {
    SmallVector<Candidate *> Parts;
    copy_if(Churning, std::back_inserter(Parts), [&](const Candidate *Inner) {
      return Inner != Outer && isPartOf(P, *Inner, *Outer);
    });
    for (Candidate *Inner : Parts) {
      append_range(Outer->AtSite, std::exchange(Inner->AtSite, {}));
      Outer->Impact += Inner->Impact;
    }
  }
  erase_if(Waste, [](const Candidate &C) { return C.AtSite.empty(); });
}

/// The short-lived blocks of a wrapper around realloc are those that its other
/// callers outgrow, and the finding on that says more.
static void dropOutgrown(const ProfileFacts &P, std::vector<Candidate> &Waste) {
  DenseSet<uint64_t> Growing;
  for (const Candidate &C : Waste)
    for (const SiteContext &M : C.AtSite)
      if (C.Matched->Kind == "growth" && M.Own != M.Line &&
          M.C->Stats.Growths != 0)
        Growing.insert(P.Sites.keyOf(M.Own));
  erase_if(Waste, [&](const Candidate &C) {
    return C.Matched->Kind == "churn" &&
           all_of(C.AtSite, [&](const SiteContext &M) {
             return Growing.contains(P.Sites.keyOf(M.Own));
           });
  });
}

static std::vector<Candidate> findCandidates(const ProfileFacts &P,
                                             bool BytesOnly) {
  const std::vector<SiteContext> All = P.Sites.placeContexts();
  const std::vector<Site> Sites = splitIntoSites(All);
  std::vector<Site> OfUser;
  copy_if(Sites, std::back_inserter(OfUser), [&](Site AtSite) {
    const NodeId Line = AtSite.front().Line;
    return Line != RootNode && P.V.frames().isUserCode(Line);
  });

  std::vector<Candidate> Candidates;
  for (const Rule &R : byteRules())
    append_range(Candidates, examine(P, R, OfUser));
  if (BytesOnly)
    return Candidates;

  // A finding on unused bytes already says why the memory is cold.
  DenseSet<const Context *> Explained;
  for (const Candidate &C : Candidates)
    for (const SiteContext &M : C.AtSite)
      Explained.insert(M.C);
  std::vector<Candidate> Waste = examine(P, wasteRules(), OfUser);
  erase_if(Waste, [&](const Candidate &C) {
    return C.Matched->Kind == "cold" && Explained.contains(C.AtSite.front().C);
  });
  dropOutgrown(P, Waste);
  joinParts(P, Waste);
  append_range(Candidates, Waste);

  for (const Rule &R : concat<const Rule>(leakRules(), footprintRules()))
    append_range(Candidates, examine(P, R, Sites));
  return Candidates;
}

/// Adds the finding of \p C. It may stand for \p NumOtherSites that leak.
static void report(const ProfileFacts &P, const Candidate &C,
                   size_t NumOtherSites, std::vector<Finding> &Found) {
  const Rule &R = *C.Matched;
  std::optional<PickedContexts> S = gather(P, R, C.AtSite);
  if (!S)
    return;
  sort(S->Contexts, [&](const Context *A, const Context *B) {
    return std::pair(B->Stats.*R.Size, A) < std::pair(A->Stats.*R.Size, B);
  });
  Finding &F = Found.emplace_back();
  F.Kind = R.Kind;
  F.Impact = C.Impact;
  F.Contexts = S->Contexts;
  R.Describe(P, *S, F);
  if (NumOtherSites > 1) {
    F.Site = S->lead().Line;
    F.Title += " at " + formatCount(NumOtherSites) + " other sites";
  } else {
    describeOrigin(P, R, *S, F);
  }
  if (P.Estimated)
    F.Evidence += " The figures are estimated from samples.";
}

static std::vector<Finding> findAtSites(const ProfileFacts &P, bool BytesOnly) {
  std::vector<Candidate> Candidates = findCandidates(P, BytesOnly);
  std::ranges::sort(Candidates, {}, [](const Candidate &C) {
    return std::tuple(-C.Impact, C.AtSite.front(), C.Matched->Kind, C.Matched);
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
      append_range(ByRule[C.Matched].Others, C.AtSite);
    else
      report(P, C, /*NumOtherSites=*/0, Found);
  }
  for (const auto &[R, Of] : ByRule)
    if (!Of.Others.empty())
      report(P, {R, /*Impact=*/0, Of.Others}, Of.NumSites - MaxLeakSites,
             Found);
  return Found;
}

std::vector<Finding> heapprof::findProblems(const View &V) {
  ProfileFacts P(V);
  std::vector<Finding> OfFields = findFieldProblems(P);
  std::vector<Finding> Found = findAtSites(P, /*BytesOnly=*/false);
  for (Finding &F : OfFields) {
    F.Site = P.Sites.ownLine(*F.Contexts.front());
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
