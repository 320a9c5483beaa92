//===- Residency.cpp - The account of resident memory ---------------------===//

#include "profile/analysis/Residency.h"
#include "profile/model/Units.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace heapprof;

constexpr uint64_t MiB = uint64_t{1} << 20;

uint64_t heapprof::unitemizedBytes(const Residency &R) {
  uint64_t Rest = R.Resident;
  for (const ResidentPart &Part : ResidentParts)
    Rest -= std::min(Rest, R.*Part.Bytes);
  return Rest;
}

std::vector<AccountRow> heapprof::accountOf(const Run &R) {
  if (!R.Resident)
    return {};
  const auto &[Peak, Last] = *R.Resident;
  if (!R.has(Measure::Resident))
    return {{"resident, with the profiler's own memory", Peak.Resident,
             Last.Resident}};
  std::vector<AccountRow> Rows = {{"resident", Peak.Resident, Last.Resident}};
  for (const ResidentPart &Part : ResidentParts)
    if (Part.Bytes == &Residency::Heap || Peak.*Part.Bytes != 0 ||
        Last.*Part.Bytes != 0)
      Rows.push_back({Part.Description, Peak.*Part.Bytes, Last.*Part.Bytes});
  if (const uint64_t Rest = unitemizedBytes(Peak))
    Rows.push_back({"more than at the nearest reading", Rest, 0});
  Rows.push_back(
      {"heapprof's own, on top of that", Peak.Profiler, Last.Profiler});
  return Rows;
}

/// Whether a function with one of \p Words in its name has mapped memory.
static bool hasMapper(const Profile &P, const FrameTable &Frames,
                      ArrayRef<StringRef> Words) {
  return any_of(P.Contexts, [&](const Context &C) {
    return C.Stats.MappedBytes >= MiB && any_of(P.stack(C), [&](const Node &N) {
             return any_of(Words, [&](StringRef Word) {
               return Frames.shortName(N.Callee).starts_with(Word);
             });
           });
  });
}

static StringRef guessCause(const Profile &P, const FrameTable &Frames,
                            const Run &R) {
  if (P.string(R.Program).starts_with("python") ||
      hasMapper(P, Frames, {"_PyObject_", "_PyMem_"}))
    return "Python keeps small objects in arenas of its own, so run it with "
           "PYTHONMALLOC=malloc";
  if (hasMapper(P, Frames, {"je_", "_rjem_", "mi_", "_mi_", "tcmalloc::"}))
    return "the program has a bundled allocator, so build it with "
           "-fheap-profile, or to use the system's malloc";
  return "likely causes are a bundled allocator, which a build with "
         "-fheap-profile tracks, an interpreter's arenas (for Python, set "
         "PYTHONMALLOC=malloc), and pools, whose objects heapprof_pool_alloc "
         "announces";
}

/// Empty if the heap explains enough.
static std::string describeGap(const Run &R, const Footprint &Size) {
  if (!R.has(Measure::Resident)) {
    if (Size.Peak.Resident < 64 * MiB || R.PeakBytes > Size.Peak.Resident / 4)
      return "";
    return formatBytes(R.PeakBytes) + " of " + formatBytes(Size.Peak.Resident) +
           " resident";
  }
  for (const Residency &At : {Size.Peak, Size.Last}) {
    const uint64_t Heap = SaturatingAdd(At.Heap, At.Allocator);
    const uint64_t Rest = SaturatingAdd(At.Mapped, At.Other);
    if (Rest > std::max(Heap, 16 * MiB))
      return formatBytes(Heap) + " of " + formatBytes(At.Resident) +
             " resident" +
             (Size.Last.Mapped > Rest / 2
                  ? ", and --sort=mapped shows who mapped the rest"
                  : "");
  }
  return "";
}

bool heapprof::wasAttached(const Profile &P) {
  return any_of(P.Caveats,
                [](const Caveat &Each) { return Each.Kind == "attached"; });
}

std::optional<Caveat> heapprof::findUntrackedMemory(const Profile &P,
                                                    const FrameTable &Frames) {
  // There the rest is the heap from before, which has its own caveat.
  if (wasAttached(P))
    return std::nullopt;
  const Run *Worst = nullptr;
  std::string Gap;
  for (const Run &R : P.Runs) {
    if (!R.Resident ||
        (Worst && R.Sum.PeakResidentBytes <= Worst->Sum.PeakResidentBytes))
      continue;
    if (std::string Found = describeGap(R, *R.Resident); !Found.empty()) {
      Worst = &R;
      Gap = std::move(Found);
    }
  }
  if (!Worst)
    return std::nullopt;
  const std::string Whose =
      P.Runs.size() > 1 ? " of " + P.string(Worst->Program).str() : "";
  return Caveat{"untracked_memory", "the heap" + Whose + " explains only " +
                                        Gap + "; " +
                                        guessCause(P, Frames, *Worst).str()};
}
