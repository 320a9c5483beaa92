//===- Placements.cpp - Where a context's objects belong ------------------===//

#include "profile/plan/Placements.h"
#include "profile/model/Units.h"
#include "profile/plan/Tuning.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

namespace heapprof::hints {

double meanLiveBytes(const Figures &F) {
  if (F.TotalRunNs == 0)
    return 0;
  return static_cast<double>(F.Bytes) * static_cast<double>(F.TotalLifetimeNs) /
         static_cast<double>(F.TotalRunNs);
}

/// Groups from this one on are for long-lived data that does not last.
constexpr unsigned FirstPassingGroup = Placement::NumGroups / 2;

/// Returns the mean, over objects, of the share of the run after their death.
static std::optional<double> percentLeft(const Figures &F) {
  if (!F.has(Measure::Deaths) || F.Allocations == 0)
    return std::nullopt;
  return static_cast<double>(F.RunLeft) / 10 /
         static_cast<double>(F.Allocations);
}

/// Without times of death, a long life is taken for one that lasts.
static bool lasts(const Figures &F, Longevity Life) {
  if (wereMostlyNotFreed(F))
    return true;
  if (Life != Longevity::Medium && Life != Longevity::Long)
    return false;
  const std::optional<double> Left = percentLeft(F);
  return Left ? *Left <= tuning::LastingRunLeft * percentOfRun(F)
              : Life == Longevity::Long;
}

Placer::Placer(const Profile &P)
    : Classes(P), ColdPercent(P.ClassThresholds.ColdPercent) {
  double Total = 0;
  for (const Context &C : P.Contexts)
    if (C.Stats.Accesses && C.Stats.Size.Min <= MaxPlacedSize)
      Total += static_cast<double>(C.Stats.accessesWithPools());

  // Only those that stay a while can be the nodes of something that is walked.
  std::vector<std::pair<double, bool>> Busy;
  for (const Context &C : P.Contexts)
    if (const Figures &F = C.Stats;
        F.density() > 0 && F.Size.Min <= MaxPlacedSize &&
        Classes.longevity(F) != Longevity::Short &&
        static_cast<double>(F.accessesWithPools()) >= tuning::TierShare * Total)
      Busy.emplace_back(F.density().value_or(0),
                        Classes.hotness(F) == Hotness::Hot);
  llvm::sort(Busy, std::greater());

  const auto GapAbove = [&](size_t I) {
    return Busy[I - 1].first / Busy[I].first;
  };
  for (size_t Top = 0, I = 1; I < Busy.size(); ++I) {
    if (GapAbove(I) < tuning::TierGap &&
        Busy[Top].first < tuning::TierWidth * Busy[I].first)
      continue;
    for (size_t Next = ++Top; Next <= I; ++Next)
      if (GapAbove(Next) > GapAbove(Top))
        Top = Next;
    if (!Busy[Top - 1].second)
      break;
    // A floor lies in the middle of its gap, for the contexts that are not
    // busy.
    Floors.push_back(std::sqrt(Busy[Top - 1].first * Busy[Top].first));
  }
  if (Busy.empty() || Busy.back().second)
    Floors.push_back(0);
  else if (Floors.empty())
    Floors.push_back(tuning::TierGap * Busy.front().first);
}

std::optional<unsigned> Placer::hotTierOf(const Figures &F) const {
  if (Classes.hotness(F) != Hotness::Hot)
    return std::nullopt;
  // The allocator does not place a large block, so it parts no list.
  if (F.Size.Min > MaxPlacedSize)
    return 1;
  const auto Floor =
      llvm::find_if(Floors, [&](double Each) { return F.density() >= Each; });
  if (Floor == Floors.end())
    return std::nullopt;
  return std::min<unsigned>(Floor - Floors.begin() + 1, FirstPassingGroup - 1);
}

bool Placer::isIdle(const Figures &F) const {
  const double Negligible = Classes.meanDensity() * ColdPercent / 100;
  return Classes.hotness(F) == Hotness::Cold &&
         F.density() <= std::max(tuning::IdleDensity, Negligible);
}

Placement Placer::placementFor(const Figures &F) const {
  const Longevity Life = Classes.longevity(F);
  const bool IsBusy =
      Classes.hotness(F) == Hotness::Hot &&
      F.accessesWithPools() / tuning::BusyAccessesEach >= F.Allocations;
  if (Life == Longevity::Short)
    return {IsBusy ? Heat::Hot : Heat::Ordinary, Lifetime::Short};

  const bool Lasts = lasts(F, Life);
  const unsigned Group = Lasts ? 0 : FirstPassingGroup;
  const std::optional<unsigned> Tier = hotTierOf(F);
  if (Life == Longevity::Long)
    return Tier ? Placement(Heat::Hot, Lifetime::Long, Group + *Tier)
                : Placement(isIdle(F) ? Heat::Cold : Heat::Ordinary,
                            Lifetime::Long, Group);
  if (Tier && IsBusy)
    return {Heat::Hot, Lifetime::Ordinary, Group + *Tier};
  if (Lasts)
    return Placement::lasting();
  return Life == Longevity::Unknown ? Placement::mixed()
                                    : Placement::mediumLived();
}

std::string Placer::reasonFor(const Figures &F) const {
  std::string Reason =
      Classes.hotnessReason(F) + "; " + Classes.longevityReason(F);
  const Longevity Life = Classes.longevity(F);
  if (Life == Longevity::Long && !lasts(F, Life))
    Reason += ", and freed with " + formatPercent(percentLeft(F).value_or(0)) +
              " of it left";
  if (Life == Longevity::Long && Classes.hotness(F) == Hotness::Hot &&
      !hotTierOf(F))
    Reason += "; it stays with warm data of much the same density";
  return Reason;
}

Placement Placer::heatFor(const Figures &F) const {
  const Hotness Class = Classes.hotness(F);
  if (Class == Hotness::Hot)
    return {Heat::Hot, Lifetime::Ordinary};
  // Where cold means slow memory, it is no place for objects that come and go.
  if (Class == Hotness::Cold && Classes.longevity(F) != Longevity::Short)
    return {Heat::Cold, Lifetime::Ordinary};
  return {};
}

} // namespace heapprof::hints
