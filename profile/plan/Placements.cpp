//===- Placements.cpp - Where a context's objects belong ------------------===//

#include "profile/plan/Placements.h"

namespace heapprof::hints {

double meanLiveBytes(const Figures &F) {
  if (F.TotalRunNs == 0)
    return 0;
  return static_cast<double>(F.Bytes) * static_cast<double>(F.TotalLifetimeNs) /
         static_cast<double>(F.TotalRunNs);
}

/// Cold pages are small ones, far from the objects' neighbours, which costs
/// more than it saves if the program does come back to them.
static bool isIdle(const Classifier &Classes, const Figures &F,
                   const Thresholds &ClassThresholds) {
  // Each word is written, and read once.
  constexpr double SingleUseDensity = 0.25;
  const double Negligible =
      Classes.meanDensity() * ClassThresholds.ColdPercent / 100;
  return Classes.hotness(F) == Hotness::Cold &&
         F.density() <= std::max(SingleUseDensity, Negligible);
}

/// Hotness is not enough, since a small object is dense after a few accesses,
/// too few for its placement to matter.
static bool isBusy(const Classifier &Classes, const Figures &F) {
  constexpr unsigned AccessesEach = 256;
  return Classes.hotness(F) == Hotness::Hot && F.Accesses &&
         F.Accesses->Total / AccessesEach >= F.Allocations;
}

/// Transient objects keep reusing a few cached blocks, and leave nothing to
/// give back. A hint would cost on every call, and gain nothing.
static bool isTransient(const Figures &F) {
  constexpr uint64_t ManyObjects = 1000;
  constexpr unsigned MinRunToLifetimeRatio = 100;
  constexpr uint64_t FewBytes = uint64_t{256} * 1024;
  return F.Allocations >= ManyObjects &&
         F.TotalLifetimeNs <= F.TotalRunNs / MinRunToLifetimeRatio &&
         meanLiveBytes(F) < FewBytes && F.BytesAtPeak < FewBytes;
}

/// A large block has pages to itself in any class, and each step of its growth
/// leaves a hole that only its own class can fill. Being copied makes it look
/// hot, so it must do much better than that to be worth a class of its own.
static bool isGrowingBuffer(const Figures &F) {
  constexpr uint64_t LargeSize = uint64_t{16} * 1024;
  constexpr double BusyDensity = 8;
  return F.Bytes / LargeSize >= F.Allocations && F.Size.Max / 4 >= F.Size.Min &&
         !wereMostlyNotFreed(F) && F.density() < BusyDensity;
}

Placement placementFor(const Classifier &Classes, const Figures &F,
                       const Thresholds &ClassThresholds) {
  if (isGrowingBuffer(F))
    return {Heat::Ordinary, Span::Short};
  const Longevity Life = Classes.longevity(F);
  if (Life == Longevity::Long || wereMostlyNotFreed(F)) {
    if (Classes.hotness(F) == Hotness::Hot)
      return {Heat::Hot, Span::Long};
    return {isIdle(Classes, F, ClassThresholds) ? Heat::Cold : Heat::Ordinary,
            Span::Long};
  }
  if (isBusy(Classes, F))
    return {Heat::Hot, Life == Longevity::Short ? Span::Short : Span::Ordinary};
  if (Life == Longevity::Unknown || isTransient(F))
    return {};
  // Objects of medium lifetime also leave pages empty while the program runs.
  return {Heat::Ordinary, Span::Short};
}

Placement heatFor(const Classifier &Classes, const Figures &F) {
  const Hotness Class = Classes.hotness(F);
  if (Class == Hotness::Hot)
    return {Heat::Hot, Span::Ordinary};
  // Where cold means slow memory, it is no place for objects that come and go.
  if (Class == Hotness::Cold && Classes.longevity(F) != Longevity::Short)
    return {Heat::Cold, Span::Ordinary};
  return {};
}

} // namespace heapprof::hints
