//===- Decisions.cpp - The frames that decide a class ---------------------===//

#include "profile/plan/Decisions.h"
#include "profile/model/Classify.h"
#include "profile/plan/Placements.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <array>

using namespace llvm;

namespace heapprof::hints {

/// Contexts that cannot be split follow a class with this much of their weight.
static constexpr double Majority = 0.9;
/// Hot contexts with this share of all accesses are kept apart from each other.
static constexpr double HottestShare = 0.05;
/// A decision with this share of all accesses may have a group of its own.
static constexpr double GroupShare = 0.01;
/// Data of this size stays in the first-level cache wherever it is placed.
static constexpr double CachedBytes = 32 * 1024;

namespace {

/// A context on its way through the splitting.
struct Item {
  uint32_t Context;
  /// The next frame to look at.
  NodeId Cursor;
  SiteId Site = NoSite;
  Placement Class;
  double Weight;
  double AccessShare;
};

struct Tally {
  Placement Leader;
  double LeaderWeight = 0;
  double OthersWeight = 0;
  unsigned NumHottest = 0;

  explicit Tally(ArrayRef<Item> Items) {
    std::array<double, 16> Weights = {};
    for (const Item &I : Items) {
      Weights[I.Class.bits()] += I.Weight;
      NumHottest +=
          I.Class.heat() == Heat::Hot && I.AccessShare >= HottestShare;
    }
    const auto *Most = max_element(Weights);
    Leader = Placement::fromState(Most - Weights.begin());
    for (const double &Weight : Weights)
      (&Weight == Most ? LeaderWeight : OthersWeight) += Weight;
  }

  double total() const { return LeaderWeight + OthersWeight; }
  bool hasMajority() const { return LeaderWeight >= Majority * total(); }
};

class Splitter {
public:
  Splitter(const Profile &P, const CallSites &Sites, DecisionPolicy Policy)
      : P(P), Sites(Sites), Policy(Policy), OnPath(Sites.all().size()) {}

  std::vector<Decision> run() {
    std::vector<Item> Items = weighContexts();
    split(Items);
    if (Policy.UseLifetimesAndGroups)
      assignGroups();
    annotate();
    return std::move(Decisions);
  }

private:
  std::vector<Item> weighContexts() const;
  void advance(Item &I) const;
  void split(MutableArrayRef<Item> Items);
  void visit(MutableArrayRef<Item> Items);
  void conclude(ArrayRef<Item> Items, const Tally &Votes);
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
  /// The contexts of each decision. The first is the weightiest of its class.
  std::vector<std::vector<uint32_t>> Members;
};

} // namespace

std::vector<Item> Splitter::weighContexts() const {
  using Costs = std::array<double, 3>;
  const auto CostsOf = [](const Figures &F) -> Costs {
    const auto Count = static_cast<double>(F.Allocations);
    return {F.Accesses ? static_cast<double>(F.Accesses->Total) : 0, Count,
            static_cast<double>(F.Bytes) / std::max(Count, 1.0) *
                static_cast<double>(F.TotalLifetimeNs)};
  };
  Costs Totals = {1, 1, 1};
  for (const Context &C : P.Contexts)
    for (auto [Total, Cost] : zip(Totals, CostsOf(C.Stats)))
      Total += Cost;

  const Classifier Classes(P);
  std::vector<Item> Items;
  Items.reserve(P.Contexts.size());
  for (const auto &[Index, C] : enumerate(P.Contexts)) {
    if (C.Stats.Allocations == 0)
      continue;
    Costs Shares = CostsOf(C.Stats);
    for (auto [Share, Total] : zip(Shares, Totals))
      Share /= Total;
    const double Uncached = std::min(1.0, meanLiveBytes(C.Stats) / CachedBytes);
    const double Weight = (Shares[0] * Uncached + Shares[1] + Shares[2]) / 3;
    Items.push_back({static_cast<uint32_t>(Index), C.Leaf, NoSite,
                     Policy.UseLifetimesAndGroups
                         ? placementFor(Classes, C.Stats, P.Limits)
                         : heatFor(Classes, C.Stats),
                     Weight, Shares[0]});
  }
  return Items;
}

void Splitter::advance(Item &I) const {
  for (I.Site = NoSite; I.Site == NoSite && I.Cursor != RootNode;) {
    const Node &N = P.Nodes[I.Cursor];
    I.Cursor = N.Caller;
    if (const SiteId Site = Sites.siteOf(N); Site != NoSite && !OnPath[Site])
      I.Site = Site;
  }
}

void Splitter::split(MutableArrayRef<Item> Items) {
  for (Item &I : Items)
    advance(I);
  const auto BySite = [](const Item &A, const Item &B) {
    return std::tie(A.Site, A.Context) < std::tie(B.Site, B.Context);
  };
  if (!is_sorted(Items, BySite))
    sort(Items, BySite);

  while (!Items.empty() && Items.front().Site != NoSite) {
    const SiteId Site = Items.front().Site;
    const MutableArrayRef<Item> Part =
        Items.take_while([&](const Item &I) { return I.Site == Site; });
    Items = Items.drop_front(Part.size());
    Path.push_back(Site);
    OnPath[Site] = true;
    visit(Part);
    OnPath[Site] = false;
    Path.pop_back();
  }
}

void Splitter::visit(MutableArrayRef<Item> Items) {
  const Tally Votes(Items);
  if (Votes.total() <= Policy.MinWeight)
    return;
  const bool PartsHottest =
      Policy.UseLifetimesAndGroups && Votes.NumHottest > 1;
  const bool WorthSplitting = Votes.OthersWeight > Policy.MinWeight ||
                              !Votes.hasMajority() || PartsHottest;
  if (!WorthSplitting || Path.size() == Decision::MaxDepth) {
    conclude(Items, Votes);
    return;
  }

  const size_t Before = Decisions.size();
  split(Items);
  // Going further out is only of use if it tells something apart. It does not
  // if the other classes are scattered over parts too small to decide.
  const auto Found = ArrayRef(Decisions).drop_front(Before);
  const bool NothingNew = all_of(Found, [&](const Decision &D) {
    return Votes.hasMajority() ? D.Where == Votes.Leader : D.Undecided;
  });
  if (NothingNew &&
      !(PartsHottest && Votes.hasMajority() && Found.size() > 1)) {
    Decisions.resize(Before);
    AccessShares.resize(Before);
    Members.resize(Before);
    conclude(Items, Votes);
  }
}

void Splitter::conclude(ArrayRef<Item> Items, const Tally &Votes) {
  Decision D;
  D.Path = Path;
  D.Undecided = !Votes.hasMajority();
  D.Where = D.Undecided ? Placement() : Votes.Leader;
  double AccessShare = 0;
  double Weightiest = 0;
  std::vector<uint32_t> &Contexts = Members.emplace_back();
  for (const Item &I : Items) {
    Contexts.push_back(I.Context);
    AccessShare += I.AccessShare;
    if (I.Class == Votes.Leader && I.Weight > Weightiest) {
      Weightiest = I.Weight;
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
        D.Where = {Heat::Hot, D.Where.span(), Group};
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
  for (auto [D, Contexts] : zip(Decisions, Members)) {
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
