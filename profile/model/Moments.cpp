//===- Moments.cpp - The live bytes of contexts over time -----------------===//

#include "profile/model/Moments.h"
#include "llvm/Support/MathExtras.h"
#include <array>

using namespace llvm;
using namespace heapprof;

const Moment &heapprof::momentAt(ArrayRef<Moment> Moments, uint64_t TimeNs) {
  return *std::prev(
      std::ranges::upper_bound(Moments, TimeNs, {}, &Moment::TimeNs));
}

uint64_t heapprof::liveAt(const Figures &F, const Moment &When) {
  const Level *Found =
      std::ranges::lower_bound(F.History, When.TimeNs, {}, &Level::TimeNs);
  return Found != F.History.end() && Found->TimeNs == When.TimeNs ? Found->Bytes
                                                                  : 0;
}

uint64_t heapprof::growthBetween(const Figures &F, const Moment &From,
                                 const Moment &To) {
  const uint64_t Known = liveAt(F, From);
  const uint64_t Unseen =
      std::max<uint64_t>(F.NumStacks, 1) - (Known != 0 ? 1 : 0);
  const uint64_t Before = SaturatingAdd(
      Known, std::min(From.Unlisted, SaturatingMultiply(Unseen, From.Cutoff)));
  return std::max(liveAt(F, To), Before) - Before;
}

ArrayRef<Moment> heapprof::dropTeardown(ArrayRef<Moment> Moments) {
  // A shorter run that builds up data and frees it is an ordinary batch job.
  constexpr uint64_t MinDurationNs = 1'000'000'000;
  const uint64_t Duration = Moments.back().TimeNs;
  const Moment *Highest =
      std::ranges::max_element(&momentAt(Moments, Duration - (Duration / 8)),
                               Moments.end(), {}, &Moment::Bytes);
  if (Duration < MinDurationNs || Moments.back().Bytes > Highest->Bytes / 2)
    return Moments;
  return {Moments.begin(), Highest + 1};
}

/// The least that was live in the short time up to \p TimeNs. That leaves out
/// what comes and goes, such as garbage that waits for a collector.
static uint64_t floorAt(const Figures &F, ArrayRef<Moment> Moments,
                        uint64_t TimeNs) {
  const uint64_t Span = Moments.back().TimeNs / 32;
  const Moment &Last = momentAt(Moments, TimeNs);
  uint64_t Least = liveAt(F, Last);
  for (const Moment &Each : ArrayRef(Moments.begin(), &Last))
    if (TimeNs - Each.TimeNs <= Span)
      Least = std::min(Least, liveAt(F, Each));
  return Least;
}

uint64_t heapprof::findSteadyGrowth(const Figures &F,
                                    ArrayRef<Moment> Moments) {
  constexpr uint64_t MinDurationNs = 250'000'000;
  const uint64_t Duration = Moments.back().TimeNs;
  if (F.History.empty() || Duration < MinDurationNs)
    return 0;
  // The ends of the last four eighths of the run, and where they begin.
  std::array<uint64_t, 5> Live = {};
  for (auto [Index, Bytes] : enumerate(Live))
    Bytes = floorAt(F, Moments, Duration - (Duration / 8 * (4 - Index)));
  if (!is_sorted(Live))
    return 0;
  const uint64_t Gain = Live[4] - Live[0];
  // Each eighth has at least a quarter of an even share.
  for (size_t Index = 1; Index < Live.size(); ++Index)
    if (Live[Index] - Live[Index - 1] <= Gain / 16)
      return 0;
  // A cache that is filling up gains less and less.
  return Live[4] - Live[2] >= (Live[2] - Live[0]) / 5 * 3 ? Gain : 0;
}
