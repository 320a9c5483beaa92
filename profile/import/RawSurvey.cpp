//===- RawSurvey.cpp - A raw file's moments and threads -------------------===//

#include "profile/import/RawSurvey.h"
#include "profile/model/Moments.h"
#include <functional>

using namespace llvm;
using namespace heapprof;

void heapprof::readSurvey(const RawFile &File, Run &R) {
  for (auto [IsKnown, Kind] :
       {std::pair((File.Run.Flags & raw::Run::Scanned) != 0, Measure::Lost),
        {(File.Run.Flags & raw::Run::SawPages) != 0, Measure::Pinned},
        {File.Residencies.size() != 0, Measure::Resident},
        {File.Moments.has_value(), Measure::Moments}})
    if (!IsKnown)
      R.Unmeasured |= Kind;

  if (File.Residencies.size() != 0)
    R.Resident = {File.Residencies[0], File.Residencies[1]};
  for (const raw::Level &L : File.ResidentTimeline.elements())
    R.ResidentTimeline.push_back({L.TimeNs, L.Bytes});
  for (const raw::NamedThreads &T : File.Threads.elements())
    // A run without allocations keeps a name, to show that it was measured.
    if (T.Allocations != 0 || R.Threads.empty())
      R.Threads.push_back(
          {StringRef(T.Name, sizeof T.Name).split('\0').first.str(),
           T.Allocations, T.Bytes, T.LiveObjects, T.LiveBytes});
  if (R.Threads.size() > 1 && R.Threads.front().Allocations == 0)
    R.Threads.erase(R.Threads.begin());
  std::ranges::sort(R.Threads);
}

/// The dump knows every context, but a history is kept for the leading ones.
static bool addDumpAsMoment(Run &R, MutableArrayRef<Context> Contexts) {
  constexpr size_t MaxLeaders = 256;
  Moment Dump = {.TimeNs = R.DurationNs};
  std::vector<uint64_t> Live;
  for (const Context &C : Contexts) {
    Live.push_back(C.Stats.LeakedBytes);
    if (!addTo(Dump.Bytes, C.Stats.LeakedBytes))
      return false;
  }
  if (Live.size() > MaxLeaders) {
    std::ranges::nth_element(Live, Live.begin() + MaxLeaders, std::greater());
    Dump.Cutoff = Live[MaxLeaders];
  }
  for (Context &C : Contexts) {
    if (C.Stats.LeakedBytes > Dump.Cutoff)
      C.Stats.History.push_back({Dump.TimeNs, C.Stats.LeakedBytes});
    else
      Dump.Unlisted += C.Stats.LeakedBytes;
  }
  R.Moments.push_back(Dump);
  return true;
}

bool heapprof::readMoments(const RawFile &File, ArrayRef<uint32_t> Indices,
                           Run &R, MutableArrayRef<Context> Contexts) {
  if (!File.Moments || R.DurationNs == 0)
    return true;
  for (const uint32_t Index : Indices)
    if (Index != NoHeapContext)
      ++Contexts[Index].Stats.NumStacks;
  R.Moments = {Moment()};
  size_t End = 0;
  for (const raw::Moment &M : File.Moments->elements()) {
    const size_t Begin = std::exchange(End, End + M.NumShares);
    if (M.TimeNs == R.Moments.back().TimeNs || M.TimeNs >= R.DurationNs)
      continue;
    uint64_t &Unlisted =
        R.Moments.emplace_back(M.TimeNs, M.Bytes, M.Cutoff, M.Bytes).Unlisted;
    for (size_t Index = Begin; Index != End; ++Index) {
      const raw::Share S = File.Shares[Index];
      if (Indices[S.Context] == NoHeapContext)
        continue;
      Unlisted -= std::min(Unlisted, S.Bytes);
      auto &History = Contexts[Indices[S.Context]].Stats.History;
      if (History.empty() || History.back().TimeNs != M.TimeNs)
        History.push_back({M.TimeNs, 0});
      if (!addTo(History.back().Bytes, S.Bytes))
        return false;
    }
  }
  if (!addDumpAsMoment(R, Contexts))
    return false;
  const ArrayRef<Moment> Working =
      R.Exited ? dropTeardown(R.Moments) : ArrayRef(R.Moments);
  for (Context &C : Contexts)
    C.Stats.SteadyGrowth = findSteadyGrowth(C.Stats, Working);
  return true;
}
