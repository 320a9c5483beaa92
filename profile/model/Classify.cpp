//===- Classify.cpp - Hot or cold, short- or long-lived -------------------===//

#include "profile/model/Classify.h"
#include "profile/model/Units.h"

using namespace llvm;
using namespace heapprof;

StringRef heapprof::toString(Hotness H) {
  constexpr StringLiteral Names[] = {"unknown", "cold", "warm", "hot"};
  return Names[to_underlying(H)];
}

StringRef heapprof::toString(Longevity L) {
  constexpr StringLiteral Names[] = {"unknown", "short", "medium", "long"};
  return Names[to_underlying(L)];
}

Classifier::Classifier(const Profile &P) : ClassThresholds(P.ClassThresholds) {
  UInt128 Accesses = 0;
  UInt128 Bytes = 0;
  for (const Context &C : P.Contexts) {
    if (!C.Stats.Accesses)
      continue;
    Accesses += C.Stats.accessesWithPools();
    Bytes += C.Stats.Bytes;
  }
  if (Bytes != 0)
    MeanDensity = static_cast<double>(Accesses) / static_cast<double>(Bytes);
}

Hotness Classifier::hotness(const Figures &F) const {
  // Objects without a counted access may be busy in uninstrumented code.
  double Density = F.density().value_or(0);
  if (Density == 0)
    return Hotness::Unknown;
  double Percent = 100 * (Density / MeanDensity);
  if (Percent >= ClassThresholds.HotPercent &&
      Density >= ClassThresholds.HotDensity)
    return Hotness::Hot;
  if (Percent <= ClassThresholds.ColdPercent ||
      (Percent <= ClassThresholds.SparsePercent &&
       Density <= ClassThresholds.SparseDensity))
    return Hotness::Cold;
  return Hotness::Warm;
}

double heapprof::percentOfRun(const Figures &F) {
  return 100 * static_cast<double>(F.TotalLifetimeNs) /
         static_cast<double>(F.TotalRunNs);
}

bool heapprof::wereMostlyNotFreed(const Figures &F) {
  return F.LeakedObjects > F.Allocations / 2;
}

Longevity Classifier::longevity(const Figures &F) const {
  if (!F.meanLifetimeNs() || F.TotalRunNs == 0)
    return Longevity::Unknown;
  double Percent = percentOfRun(F);
  if (Percent <= ClassThresholds.ShortPercent && !wereMostlyNotFreed(F))
    return Longevity::Short;
  return Percent >= ClassThresholds.LongPercent ? Longevity::Long
                                                : Longevity::Medium;
}

std::string Classifier::hotnessReason(const Figures &F) const {
  if (!F.Accesses)
    return "accesses were not counted";
  if (F.Accesses->Total == 0)
    return "no counted access: unused, or used only by uninstrumented code";
  std::optional<double> Density = F.density();
  if (!Density)
    return "accessed, but no bytes were allocated in the profiled runs";

  double Ratio = *Density / MeanDensity;
  std::string Reason =
      formatNumber(*Density) + " accesses per byte" +
      (F.Detail && F.Detail->PoolAccesses != 0 ? " with its pool objects, "
                                               : ", ");
  Reason += Ratio >= 1 ? formatNumber(Ratio) + " times the mean"
                       : formatPercent(100 * Ratio) + " of the mean";
  // Name the absolute threshold where it, and not the mean, decided.
  Hotness Class = hotness(F);
  if (Class == Hotness::Warm && 100 * Ratio >= ClassThresholds.HotPercent)
    Reason +=
        ", but under " + formatNumber(ClassThresholds.HotDensity) + " per byte";
  else if (Class == Hotness::Warm &&
           100 * Ratio <= ClassThresholds.SparsePercent)
    Reason += ", but over " + formatNumber(ClassThresholds.SparseDensity) +
              " per byte";
  return Reason;
}

std::string Classifier::longevityReason(const Figures &F) const {
  if (!F.has(Measure::Lifetimes))
    return "lifetimes were not measured";
  std::optional<UInt128> Mean = F.meanLifetimeNs();
  if (!Mean)
    return "no object was allocated in the profiled runs";
  if (longevity(F) == Longevity::Unknown)
    return "the length of the run is unknown";
  std::string Reason = "mean lifetime " + formatDuration(*Mean) + ", " +
                       formatPercent(percentOfRun(F)) + " of the run";
  if (percentOfRun(F) <= ClassThresholds.ShortPercent && wereMostlyNotFreed(F))
    Reason += ", but never freed";
  return Reason;
}
