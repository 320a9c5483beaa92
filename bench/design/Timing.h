//===- Timing.h - Times alternatives against each other ---------*- C++ -*-===//

#ifndef HEAPPROF_BENCH_DESIGN_TIMING_H
#define HEAPPROF_BENCH_DESIGN_TIMING_H

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

/// Runs the alternatives in turn, several times, and returns the median
/// nanoseconds of each.
inline std::vector<double>
timeInterleaved(const std::vector<std::function<void()>> &Alternatives) {
  constexpr size_t Rounds = 7;
  std::vector<std::vector<double>> Samples(Alternatives.size());
  for (size_t Round = 0; Round < Rounds; ++Round) {
    for (size_t Index = 0; Index < Alternatives.size(); ++Index) {
      const auto Start = std::chrono::steady_clock::now();
      Alternatives[Index]();
      const std::chrono::duration<double, std::nano> Time =
          std::chrono::steady_clock::now() - Start;
      Samples[Index].push_back(Time.count());
    }
  }
  std::vector<double> Medians;
  for (std::vector<double> &Times : Samples) {
    std::sort(Times.begin(), Times.end());
    Medians.push_back(Times[Rounds / 2]);
  }
  return Medians;
}

#endif // HEAPPROF_BENCH_DESIGN_TIMING_H
