//===- Decisions.cpp - The frames that decide a class ---------------------===//

#include "profile/plan/Decisions.h"
#include "profile/model/Classify.h"
#include "profile/plan/Placements.h"
#include "profile/plan/Tuning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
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
  double AccessShare;
};

/// How the weight of some contexts is spread over the classes.
struct ClassWeights {
  Placement Dominant;
  double DominantWeight = 0;
  double OthersWeight = 0;
  unsigned NumHottest = 0;

  explicit ClassWeights(ArrayRef<WeightedContext> Items) {
    std::array<double, 256> ByClass = {};
    for (const WeightedContext &I : Items) {
      ByClass[I.Class.bits()] += I.Weight;
      NumHottest +=
          I.Class.heat() == Heat::Hot && I.AccessShare >= HottestShare;
    }
    const auto *Most = max_element(ByClass);
    Dominant = Placement::fromState(Most - ByClass.begin());
    for (const double &Weight : ByClass)
      (&Weight == Most ? DominantWeight : OthersWeight) += Weight;
  }

  double total() const { return DominantWeight + OthersWeight; }
  bool hasMajority() const { return DominantWeight >= Majority * total(); }
};

class Splitter {
public:
  Splitter(const Profile &P, const CallSites &Sites, DecisionPolicy Policy)
      : P(P), Sites(Sites), Policy(Policy), OnPath(Sites.all().size()) {}

  std::vector<Decision> run() {
    std::vector<WeightedContext> Items = weighContexts();
    split(Items);
    if (Policy.UseLifetimesAndGroups)
      assignGroups();
    annotate();
    return std::move(Decisions);
  }

private:
  std::vector<WeightedContext> weighContexts() const;
  void advance(WeightedContext &I) const;
  void split(MutableArrayRef<WeightedContext> Items);
  void visit(MutableArrayRef<WeightedContext> Items);
  void conclude(ArrayRef<WeightedContext> Items, const ClassWeights &Weights);
  void assignGroups();
  void annotate();

  const Profile &P;
  const CallSites &Sites;
  DecisionPolicy Policy;
  SmallVector<SiteId, 4> Path;
  std::vector<bool> OnPath;
  std::vector<Decision> Decisions;
  /// The share of all accesses of each decision.
  std::vector<double> AccessShares;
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

  const Classifier Classes(P);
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
                     Policy.UseLifetimesAndGroups
                         ? placementFor(Classes, C.Stats, P.ClassThresholds)
                         : heatFor(Classes, C.Stats),
                     Weight, Shares[0]});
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
  const bool SeparatesHottest =
      Policy.UseLifetimesAndGroups && Weights.NumHottest > 1;
  const bool WorthSplitting = Weights.OthersWeight > Policy.MinWeight ||
                              !Weights.hasMajority() || SeparatesHottest;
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
    return Weights.hasMajority() ? D.Where == Weights.Dominant : D.Undecided;
  });
  if (NothingNew &&
      !(SeparatesHottest && Weights.hasMajority() && Found.size() > 1)) {
    Decisions.resize(Before);
    AccessShares.resize(Before);
    ContextsOfDecision.resize(Before);
    conclude(Items, Weights);
  }
}

void Splitter::conclude(ArrayRef<WeightedContext> Items,
                        const ClassWeights &Weights) {
  Decision D;
  D.Path = Path;
  D.Undecided = !Weights.hasMajority();
  // Dense slabs pay even where the classes cannot be told apart.
  const Placement Any =
      Policy.UseLifetimesAndGroups ? Placement::mixed() : Placement();
  D.Where = D.Undecided ? Any : Weights.Dominant;
  double AccessShare = 0;
  double Heaviest = 0;
  std::vector<uint32_t> &Contexts = ContextsOfDecision.emplace_back();
  for (const WeightedContext &I : Items) {
    Contexts.push_back(I.Context);
    AccessShare += I.AccessShare;
    if (I.Class == Weights.Dominant && I.Weight > Heaviest) {
      Heaviest = I.Weight;
      std::swap(Contexts.front(), Contexts.back());
    }
  }
  Decisions.push_back(std::move(D));
  AccessShares.push_back(AccessShare);
}

/// Decisions that end at one site share a group, so that it costs no more
/// marks.
void Splitter::assignGroups() {
  MapVector<SiteId, double> Shares;
  for (const auto [D, Share] : zip(Decisions, AccessShares))
    if (D.Where.heat() == Heat::Hot)
      Shares[D.Path.back()] += Share;
  auto Hottest = Shares.takeVector();
  sort(Hottest, [](const auto &A, const auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  for (const auto [Group, Entry] : zip(seq(1U, Placement::NumGroups), Hottest))
    for (Decision &D : Decisions)
      if (Entry.second >= GroupShare && D.Where.heat() == Heat::Hot &&
          D.Path.back() == Entry.first)
        D.Where = {Heat::Hot, D.Where.lifetime(), Group};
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

  const Classifier Classes(P);
  for (auto [D, Contexts] : zip(Decisions, ContextsOfDecision)) {
    D.UnderHint = any_of(Contexts, [&](uint32_t Index) {
      return UnderHint[P.Contexts[Index].Leaf];
    });
    const Figures &F = P.Contexts[Contexts.front()].Stats;
    D.Evidence = Classes.hotnessReason(F) + "; " + Classes.longevityReason(F);
  }
}

std::vector<Decision> decide(const Profile &P, const CallSites &Sites,
                             DecisionPolicy Policy) {
  return Splitter(P, Sites, Policy).run();
}

} // namespace heapprof::hints
