//===- Decisions.cpp - The frames that decide a class ---------------------===//

#include "profile/plan/Decisions.h"
#include "profile/plan/Placements.h"
#include "profile/plan/Tuning.h"
#include "llvm/ADT/STLExtras.h"
#include <array>

using namespace llvm;

namespace heapprof::hints {

using namespace tuning;

namespace {

/// A context while it is being split from the others.
struct WeightedContext {
  uint32_t Context;
  /// The next frame to look at.
  NodeId Cursor;
  SiteId Site = NoSite;
  Placement Class;
  double Weight;
};

/// How the weight of some contexts is spread over the placements.
struct ClassWeights {
  Placement Dominant;
  double DominantWeight = 0;
  double OthersWeight = 0;
  /// The weight of all groups of the dominant class.
  double ClassWeight = 0;

  explicit ClassWeights(ArrayRef<WeightedContext> Items) {
    std::array<double, 256> ByPlacement = {};
    for (const WeightedContext &I : Items)
      ByPlacement[I.Class.bits()] += I.Weight;
    Dominant =
        Placement::fromState(max_element(ByPlacement) - ByPlacement.begin());
    for (const WeightedContext &I : Items) {
      (I.Class == Dominant ? DominantWeight : OthersWeight) += I.Weight;
      if (I.Class.classIndex() == Dominant.classIndex())
        ClassWeight += I.Weight;
    }
  }

  double total() const { return DominantWeight + OthersWeight; }
  bool hasMajority() const { return DominantWeight >= Majority * total(); }
  /// Groups that cannot be told apart still keep their class.
  bool isDecided() const { return ClassWeight >= Majority * total(); }
};

class Splitter {
public:
  Splitter(const Profile &P, const CallSites &Sites, DecisionPolicy Policy)
      : P(P), Places(P), Sites(Sites), Policy(Policy),
        OnPath(Sites.all().size()) {}

  std::vector<Decision> run() {
    std::vector<WeightedContext> Items = weighContexts();
    split(Items);
    annotate();
    return std::move(Decisions);
  }

private:
  std::vector<WeightedContext> weighContexts() const;
  void advance(WeightedContext &I) const;
  void split(MutableArrayRef<WeightedContext> Items);
  void visit(MutableArrayRef<WeightedContext> Items);
  void conclude(ArrayRef<WeightedContext> Items, const ClassWeights &Weights);
  void annotate();

  const Profile &P;
  Placer Places;
  const CallSites &Sites;
  DecisionPolicy Policy;
  SmallVector<SiteId, 4> Path;
  std::vector<bool> OnPath;
  std::vector<Decision> Decisions;
  /// The contexts of each decision. The first is the heaviest of its class.
  std::vector<std::vector<uint32_t>> ContextsOfDecision;
};

} // namespace

std::vector<WeightedContext> Splitter::weighContexts() const {
  using Costs = std::array<double, 3>;
  const auto CostsOf = [](const Figures &F) -> Costs {
    const auto Count = static_cast<double>(F.Allocations);
    return {F.Accesses ? static_cast<double>(F.accessesWithPools()) : 0, Count,
            static_cast<double>(F.Bytes) / std::max(Count, 1.0) *
                static_cast<double>(F.TotalLifetimeNs)};
  };
  Costs Totals = {1, 1, 1};
  for (const Context &C : P.Contexts)
    for (auto [Total, Cost] : zip(Totals, CostsOf(C.Stats)))
      Total += Cost;

  std::vector<WeightedContext> Items;
  Items.reserve(P.Contexts.size());
  for (const auto &[Index, C] : enumerate(P.Contexts)) {
    if (C.Stats.Allocations == 0)
      continue;
    Costs Shares = CostsOf(C.Stats);
    for (auto [Share, Total] : zip(Shares, Totals))
      Share /= Total;
    const double Uncached = std::min(1.0, meanLiveBytes(C.Stats) / CachedBytes);
    const double Weight =
        (Shares[0] * Uncached + Shares[1] + Shares[2]) / 3 *
        (Policy.UseLifetimesAndGroups && C.Stats.Size.Min > MaxPlacedSize
             ? UnplacedWeight
             : 1);
    Items.push_back({static_cast<uint32_t>(Index), C.Leaf, NoSite,
                     Policy.UseLifetimesAndGroups ? Places.placementFor(C.Stats)
                                                  : Places.heatFor(C.Stats),
                     Weight});
  }
  return Items;
}

void Splitter::advance(WeightedContext &I) const {
  for (I.Site = NoSite; I.Site == NoSite && I.Cursor != RootNode;) {
    const Node &N = P.Nodes[I.Cursor];
    I.Cursor = N.Caller;
    if (const SiteId Site = Sites.siteOf(N); Site != NoSite && !OnPath[Site])
      I.Site = Site;
  }
}

void Splitter::split(MutableArrayRef<WeightedContext> Items) {
  for (WeightedContext &I : Items)
    advance(I);
  const auto BySite = [](const WeightedContext &A, const WeightedContext &B) {
    return std::tie(A.Site, A.Context) < std::tie(B.Site, B.Context);
  };
  if (!is_sorted(Items, BySite))
    sort(Items, BySite);

  while (!Items.empty() && Items.front().Site != NoSite) {
    const SiteId Site = Items.front().Site;
    const MutableArrayRef<WeightedContext> Part = Items.take_while(
        [&](const WeightedContext &I) { return I.Site == Site; });
    Items = Items.drop_front(Part.size());
    Path.push_back(Site);
    OnPath[Site] = true;
    visit(Part);
    OnPath[Site] = false;
    Path.pop_back();
  }
}

void Splitter::visit(MutableArrayRef<WeightedContext> Items) {
  const ClassWeights Weights(Items);
  if (Weights.total() <= Policy.MinWeight)
    return;
  const bool WorthSplitting =
      Weights.OthersWeight > Policy.MinWeight || !Weights.hasMajority();
  if (!WorthSplitting || Path.size() == Decision::MaxDepth) {
    conclude(Items, Weights);
    return;
  }

  const size_t Before = Decisions.size();
  split(Items);
  // Going further out is only of use if it tells something apart. It does not
  // if the other classes are scattered over parts too small to decide.
  const auto Found = ArrayRef(Decisions).drop_front(Before);
  const bool NothingNew = all_of(Found, [&](const Decision &D) {
    return Weights.isDecided() ? D.Where == Weights.Dominant : D.Undecided;
  });
  if (NothingNew) {
    Decisions.resize(Before);
    ContextsOfDecision.resize(Before);
    conclude(Items, Weights);
  }
}

void Splitter::conclude(ArrayRef<WeightedContext> Items,
                        const ClassWeights &Weights) {
  Decision D;
  D.Path = Path;
  D.Undecided = !Weights.isDecided();
  // Dense slabs pay even where the classes cannot be told apart.
  const Placement Any =
      Policy.UseLifetimesAndGroups ? Placement::mixed() : Placement();
  D.Where = D.Undecided ? Any : Weights.Dominant;
  double Heaviest = 0;
  std::vector<uint32_t> &Contexts = ContextsOfDecision.emplace_back();
  for (const WeightedContext &I : Items) {
    Contexts.push_back(I.Context);
    if (I.Class == Weights.Dominant && I.Weight > Heaviest) {
      Heaviest = I.Weight;
      std::swap(Contexts.front(), Contexts.back());
    }
  }
  Decisions.push_back(std::move(D));
}

void Splitter::annotate() {
  std::vector<bool> EndsHint(Sites.all().size());
  for (const Decision &D : Decisions)
    if (D.Where.isHint())
      EndsHint[D.Path.back()] = true;
  std::vector<bool> UnderHint(P.Nodes.size());
  for (NodeId Id = RootNode + 1; Id < P.Nodes.size(); ++Id) {
    const SiteId Site = Sites.siteOf(P.Nodes[Id]);
    UnderHint[Id] =
        UnderHint[P.Nodes[Id].Caller] || (Site != NoSite && EndsHint[Site]);
  }

  for (auto [D, Contexts] : zip(Decisions, ContextsOfDecision)) {
    D.UnderHint = any_of(Contexts, [&](uint32_t Index) {
      return UnderHint[P.Contexts[Index].Leaf];
    });
    D.Evidence = Places.reasonFor(P.Contexts[Contexts.front()].Stats);
  }
}

std::vector<Decision> decide(const Profile &P, const CallSites &Sites,
                             DecisionPolicy Policy) {
  return Splitter(P, Sites, Policy).run();
}

} // namespace heapprof::hints
