//===- Statistics.cpp - Ratios of paired measurements ---------------------===//

#include "tools/profdata-heap/trial/Statistics.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>
#include <cmath>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::trial;

double trial::studentT95(size_t Degrees) {
  assert(Degrees != 0);
  constexpr double Table[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706,
                              2.4469,  2.3646, 2.3060, 2.2622, 2.2281};
  if (Degrees <= std::size(Table))
    return Table[Degrees - 1];
  // The Cornish-Fisher expansion around the normal distribution's quantile is
  // as exact as the table from here on.
  const double X = 1 / static_cast<double>(Degrees);
  return 1.959964 + X * (2.372271 + X * (2.8225 + X * (2.5558 + X * 1.5895)));
}

std::optional<Estimate> trial::estimate(ArrayRef<std::optional<uint64_t>> On,
                                        ArrayRef<std::optional<uint64_t>> Off) {
  if (On.empty())
    return std::nullopt;
  const auto Count = static_cast<double>(On.size());
  SmallVector<double> LogRatios;
  double MeanLogRatio = 0;
  double MeanLogOff = 0;
  for (const auto &[WithHints, Without] : zip_equal(On, Off)) {
    const auto Top = static_cast<double>(WithHints.value_or(0));
    const auto Bottom = static_cast<double>(Without.value_or(0));
    if (Top == 0 || Bottom == 0)
      return std::nullopt;
    MeanLogRatio += LogRatios.emplace_back(std::log(Top / Bottom)) / Count;
    MeanLogOff += std::log(Bottom) / Count;
  }

  Estimate Result;
  Result.On = std::exp(MeanLogOff + MeanLogRatio);
  Result.Off = std::exp(MeanLogOff);
  if (On.size() < MinPairsForInterval)
    return Result;

  double Squares = 0;
  for (const double Each : LogRatios)
    Squares += (Each - MeanLogRatio) * (Each - MeanLogRatio);
  const double Factor = std::exp(studentT95(On.size() - 1) *
                                 std::sqrt(Squares / (Count - 1) / Count));
  Result.Bounds = Interval{Result.ratio() / Factor, Result.ratio() * Factor};
  return Result;
}

Verdict trial::judge(const Estimate &E) {
  if (!E.Bounds)
    return Verdict::TooFewRuns;
  if (E.Bounds->High < 1)
    return Verdict::Lower;
  return E.Bounds->Low > 1 ? Verdict::Higher : Verdict::NoDifference;
}
