//===- Placements.cpp - Where a context's objects belong ------------------===//

#include "profile/plan/Placements.h"
#include "profile/plan/Tuning.h"

namespace heapprof::hints {

double meanLiveBytes(const Figures &F) {
  if (F.TotalRunNs == 0)
    return 0;
  return static_cast<double>(F.Bytes) * static_cast<double>(F.TotalLifetimeNs) /
         static_cast<double>(F.TotalRunNs);
}

static bool isIdle(const Classifier &Classes, const Figures &F,
                   const Thresholds &ClassThresholds) {
  const double Negligible =
      Classes.meanDensity() * ClassThresholds.ColdPercent / 100;
  return Classes.hotness(F) == Hotness::Cold &&
         F.density() <= std::max(tuning::IdleDensity, Negligible);
}

static bool isBusy(const Classifier &Classes, const Figures &F) {
  return Classes.hotness(F) == Hotness::Hot &&
         F.accessesWithPools() / tuning::BusyAccessesEach >= F.Allocations;
}

Placement placementFor(const Classifier &Classes, const Figures &F,
                       const Thresholds &ClassThresholds) {
  const Longevity Life = Classes.longevity(F);
  if (Life == Longevity::Long) {
    if (Classes.hotness(F) == Hotness::Hot)
      return {Heat::Hot, Lifetime::Long};
    return {isIdle(Classes, F, ClassThresholds) ? Heat::Cold : Heat::Ordinary,
            Lifetime::Long};
  }
  if (isBusy(Classes, F))
    return {Heat::Hot,
            Life == Longevity::Short ? Lifetime::Short : Lifetime::Ordinary};
  if (wereMostlyNotFreed(F))
    return Placement::neverFreed();
  if (Life == Longevity::Unknown)
    return Placement::mixed();
  return Life == Longevity::Short ? Placement(Heat::Ordinary, Lifetime::Short)
                                  : Placement::mediumLived();
}

Placement heatFor(const Classifier &Classes, const Figures &F) {
  const Hotness Class = Classes.hotness(F);
  if (Class == Hotness::Hot)
    return {Heat::Hot, Lifetime::Ordinary};
  // Where cold means slow memory, it is no place for objects that come and go.
  if (Class == Hotness::Cold && Classes.longevity(F) != Longevity::Short)
    return {Heat::Cold, Lifetime::Ordinary};
  return {};
}

} // namespace heapprof::hints
