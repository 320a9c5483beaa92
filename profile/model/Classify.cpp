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

Classifier::Classifier(const Profile &P)
    : ClassThresholds(P.ClassThresholds), IsEstimated(P.isEstimated()) {
  UInt128 Accesses = 0;
  UInt128 Bytes = 0;
  for (const Context &C : P.Contexts) {
    if (!C.Stats.Accesses ||
        (C.Stats.Accesses->Partial && C.Stats.Accesses->Total == 0))
      continue;
    Accesses += C.Stats.accessesWithPools();
    Bytes += C.Stats.Bytes;
  }
  if (Bytes != 0)
    MeanDensity = static_cast<double>(Accesses) / static_cast<double>(Bytes);
}

/// Whether an estimate is no better than one from fewer than four equal
/// samples, whose standard error is more than half of it.
static bool isVague(long double Estimate, long double Variance,
                    uint64_t Unseen) {
  return Variance > Estimate * Estimate / 4 || Estimate / 2 < Unseen;
}

static bool hasFewObjects(const Figures &F) {
  return isVague(F.Bytes, static_cast<long double>(F.Error.Bytes),
                 F.Error.UnseenBytes);
}

static bool hasFewAccesses(const Figures &F) {
  return F.Accesses && isVague(F.Accesses->Total, F.Error.varianceOfAccesses(),
                               F.Error.UnseenAccesses);
}

static bool hasPartialCounts(const Figures &F) {
  return F.Accesses && F.Accesses->Partial;
}

Hotness Classifier::hotness(const Figures &F) const {
  // Objects without a counted access may be busy in uninstrumented code.
  const double Density = F.density().value_or(0);
  if (Density == 0 || hasFewObjects(F))
    return Hotness::Unknown;
  // A part of the accesses can show that an object is hot, and nothing else.
  if (hasPartialCounts(F))
    return !hasFewAccesses(F) && classOfDensity(Density) == Hotness::Hot
               ? Hotness::Hot
               : Hotness::Unknown;
  if (!hasFewAccesses(F))
    return classOfDensity(Density);
  // One sample of accesses hardly stands for more than five, though it may for
  // far less than one. So it can show that an object is cold, and nothing else.
  constexpr double MostPerSample = 5;
  const double Unseen = static_cast<double>(F.Error.UnseenAccesses) /
                        static_cast<double>(F.Bytes);
  return classOfDensity((MostPerSample * Density) + Unseen) == Hotness::Cold
             ? Hotness::Cold
             : Hotness::Unknown;
}

Hotness Classifier::classOfDensity(double Density) const {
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
  if (!F.meanLifetimeNs() || F.TotalRunNs == 0 || hasFewObjects(F))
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
  if (hasFewObjects(F))
    return "too few of its objects were sampled";
  if (hasPartialCounts(F) && hotness(F) != Hotness::Hot)
    return "allocated by code whose accesses were not counted";
  if (F.Accesses->Total == 0)
    return IsEstimated ? "no access was sampled"
                       : "no counted access: unused, or used only by "
                         "uninstrumented code";
  std::optional<double> Density = F.density();
  if (!Density)
    return "accessed, but no bytes were allocated in the profiled runs";

  const Hotness Class = hotness(F);
  if (Class == Hotness::Unknown)
    return "too few of its accesses were sampled";

  double Ratio = *Density / MeanDensity;
  std::string Reason =
      formatNumber(*Density) + " accesses per byte" +
      formatMargin(F.Accesses->Total, F.Error.varianceOfAccesses()) +
      (F.Detail && F.Detail->PoolAccesses != 0 ? " with its pool objects, "
                                               : ", ");
  Reason += Ratio >= 1 ? formatNumber(Ratio) + " times the mean"
                       : formatPercent(100 * Ratio) + " of the mean";
  // Name the absolute threshold where it, and not the mean, decided.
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
  if (hasFewObjects(F))
    return "too few of its objects were sampled";
  if (longevity(F) == Longevity::Unknown)
    return "the length of the run is unknown";
  std::string Reason = "mean lifetime " + formatDuration(*Mean) + ", " +
                       formatPercent(percentOfRun(F)) + " of the run";
  if (percentOfRun(F) <= ClassThresholds.ShortPercent && wereMostlyNotFreed(F))
    Reason += ", but never freed";
  return Reason;
}
