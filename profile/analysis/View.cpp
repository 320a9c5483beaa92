//===- View.cpp - A profile as reports see it -----------------------------===//

#include "profile/analysis/View.h"
#include "profile/analysis/PermanentBlocks.h"
#include "profile/analysis/Residency.h"
#include "profile/model/Moments.h"
#include "profile/model/Units.h"

using namespace llvm;
using namespace heapprof;

StringRef heapprof::toString(LeakKind Kind) {
  constexpr StringLiteral Names[] = {"leak", "permanent", "suppressed"};
  return Names[to_underlying(Kind)];
}

static std::vector<Caveat> listCaveats(const Profile &P,
                                       const FrameTable &Frames) {
  std::vector<Caveat> All(P.Caveats.begin(), P.Caveats.end());
  if (is_contained(map_range(P.Contexts, std::mem_fn(&Context::Kind)),
                   StackKind::Overflow))
    All.push_back({"contexts_overflowed",
                   "there were more stacks than max_contexts, so the later "
                   "ones share one context; the totals are exact"});
  if (std::optional<Caveat> Untracked = findUntrackedMemory(P, Frames))
    All.push_back(std::move(*Untracked));
  return All;
}

View::View(Profile Whole)
    : P(std::make_unique<Profile>(std::move(Whole))), Frames(*P), Classes(*P),
      Caveats(listCaveats(*P, Frames)) {}

Expected<View> View::create(Profile Whole, const Selection &Wanted) {
  if (Wanted.Pools)
    return selectPools(std::move(Whole), Wanted);
  if (Whole.PoolContexts.empty())
    return select(std::move(Whole), Wanted);

  Selection Quiet = Wanted;
  Quiet.Warn = nullptr;
  Quiet.Time.reset();
  Expected<View> Pools = selectPools(Whole, Quiet);
  if (!Pools)
    return Pools;
  Expected<View> Heap = select(std::move(Whole), Wanted);
  if (Heap && !Pools->P->Contexts.empty())
    Heap->Pools = std::make_unique<View>(std::move(*Pools));
  return Heap;
}

Expected<View> View::selectPools(Profile Whole, const Selection &Wanted) {
  Whole.Contexts = std::exchange(Whole.PoolContexts, {});
  const bool HasAccesses =
      !Whole.Contexts.empty() && all_of(Whole.Contexts, [](const Context &C) {
        return C.Stats.Accesses.has_value();
      });
  for (Run &R : Whole.Runs) {
    R.CountsAccesses = HasAccesses;
    R.Estimated = false;
    R.Unmeasured = absentIn(&Metric::Pool) | Measure::Moments;
    R.PeakBytes = 0;
    R.Timeline.clear();
    R.Moments.clear();
    R.Resident.reset();
    R.ResidentTimeline.clear();
    R.Threads.clear();
    R.Sum = {};
  }
  Expected<View> V = select(std::move(Whole), Wanted);
  if (V)
    V->OfPools = true;
  return V;
}

Expected<View> View::select(Profile Whole, const Selection &Wanted) {
  View V(std::move(Whole));
  Profile &P = *V.P;
  const size_t NumContexts = P.Contexts.size();
  filterContexts(P, V.Frames, Wanted);
  V.NumLeftOut = NumContexts - P.Contexts.size();
  if (Error E = cutWrappers(P, V.Frames, Wanted))
    return E;
  V.classifyLeaks(Wanted.AcceptedLeaks);

  V.Sum = P.totals();
  if (V.NumLeftOut != 0 && V.Sum.PeakBytes) {
    UInt128 Share = 0;
    for (const Context &C : P.Contexts)
      Share += C.Stats.BytesAtPeak;
    V.Sum.PeakBytes = Share;
  }
  if (Wanted.Time)
    if (Error E = V.applyWindow(*Wanted.Time))
      return E;
  return V;
}

Error View::applyWindow(const Window &Wanted) {
  const ArrayRef<Moment> Moments = P->peakRun()->Moments;
  if (Moments.empty())
    return createStringError(
        "this profile does not have the live bytes of contexts over time");
  const uint64_t End = Moments.back().TimeNs;
  auto TimeOf = [&](Offset At) {
    return At.IsBeforeEnd ? End - std::min(At.Ns, End) : At.Ns;
  };
  const uint64_t First = TimeOf(Wanted.From.value_or(Wanted.To));
  if (First > End)
    return createStringError("the run lasted only " + formatDuration(End));
  if (Wanted.From && First >= TimeOf(Wanted.To))
    return createStringError("the range of time is empty; the run lasted " +
                             formatDuration(End));

  MomentRange Range = {
      valueIf(Wanted.From.has_value(), momentAt(Moments, First)),
      momentAt(Moments, TimeOf(Wanted.To))};
  // A short range may lie between two moments.
  if (const Moment *Last = &momentAt(Moments, First);
      Range.From == Range.To && Last != &Moments.back())
    Range.To = *std::next(Last);
  for (const Moment &M : {Range.From.value_or(Moment()), Range.To})
    if (isSketchy(M))
      Caveats.push_back(
          {"thin_history",
           formatBytes(M.Unlisted) + " of the " + formatBytes(M.Bytes) +
               " that was live at " + formatDuration(M.TimeNs) +
               " is spread over too many stacks to be listed, so the figures "
               "for that time are lower bounds; a dump has every stack"});
  UInt128 Total = 0;
  for (Context &C : P->Contexts)
    Total += C.Stats.InWindow =
        Range.From ? growthBetween(C.Stats, *Range.From, Range.To)
                   : liveAt(C.Stats, Range.To);
  Sum.InWindow = Total;
  Time = Range;
  return Error::success();
}

void View::classifyLeaks(const Suppressions &Accepted) {
  BitVector Suppressed(P->Nodes.size());
  if (!Accepted.empty())
    Suppressed = findStacks(
        *P, Frames, [&](StringRef Name) { return Accepted.matches(Name); });
  LeakKinds.assign(P->Contexts.size(), LeakKind::Leak);
  for (auto [C, Kind] : zip_equal(P->Contexts, LeakKinds)) {
    if (C.Stats.LeakedObjects == 0)
      continue;
    if (isPermanent(*P, Frames, C))
      Kind = LeakKind::Permanent;
    else if (Suppressed[C.Leaf])
      Kind = LeakKind::Suppressed;
  }
}

std::optional<CostValue> View::costOf(const Cost &By, const Context &C) const {
  const std::optional<CostValue> Value = By.ValueOf(C.Stats);
  const bool IsNoLeak =
      (By.Total == &Totals::LeakedBytes || By.Total == &Totals::LostBytes) &&
      leakKind(C) != LeakKind::Leak;
  return Value && IsNoLeak ? 0 : Value;
}

CostValue View::sumOf(const Cost &By) const {
  CostValue Total = 0;
  for (const Context &C : P->Contexts)
    Total += costOf(By, C).value_or(0);
  return Total;
}

LiveBlocks View::liveBlocks(LeakKind Kind) const {
  LiveBlocks Blocks;
  for (const Context &C : P->Contexts) {
    if (leakKind(C) != Kind)
      continue;
    Blocks.Objects += C.Stats.LeakedObjects;
    Blocks.Bytes += C.Stats.LeakedBytes;
    Blocks.LostObjects += C.Stats.LostObjects;
    Blocks.LostBytes += C.Stats.LostBytes;
  }
  return Blocks;
}
