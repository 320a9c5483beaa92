//===- LiveRules.cpp - Findings on memory that stays ----------------------===//

#include "profile/analysis/Residency.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Rules.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

// The manual lists these limits. Bytes are per run.
constexpr uint64_t MinPinnedBytes = 4 * MiB;
constexpr double MinPinnedShare = 0.05;
/// An allocator's header and rounding come to less than this for an object.
constexpr uint64_t MaxOverhead = 32;
constexpr uint64_t MinGrownBytes = 256 * KiB;
constexpr double MinGrownShare = 0.01;
constexpr double MaxBatchSeconds = 60;

//===-- Leaks -------------------------------------------------------------===//

bool findings::isLeftAtExit(const ProfileFacts &P, const Context &C) {
  return P.Exited && C.Stats.has(Measure::Leaks) &&
         C.Stats.LeakedObjects != 0 && P.V.leakKind(C) == LeakKind::Leak;
}

static double shareOfHeap(const ProfileFacts &P, UInt128 Bytes) {
  const Totals &All = P.V.totals();
  return shareOf(Bytes, std::max(All.PeakBytes, All.LeakedBytes));
}

/// "3 of 10 objects of 16 B were"
static std::string describeSome(const Figures &F, uint64_t Count) {
  const bool AreSome = F.has(Measure::Allocations) && Count < F.Allocations;
  return (AreSome
              ? formatCount(Count) + " of " + countOf(F.Allocations, "object")
              : countOf(Count, "object")) +
         (Count == 1 ? " was" : describeSizes(F) + " were");
}

static std::string describeIdleness(const ProfileFacts &P, const Figures &F) {
  return F.Accesses && F.Accesses->Total == 0 && !F.Accesses->Partial &&
                 !P.Estimated
             ? " No access was counted."
             : "";
}

static std::string remedyOfLeak(const Figures &F) {
  // Blocks that realloc replaced do not show that the program can free them.
  const bool SomeAreFreed = F.has(Measure::Allocations) &&
                            F.LeakedObjects < F.Allocations && F.Growths == 0;
  return std::string(
             SomeAreFreed
                 ? "The others were freed, so look for a path that forgets to."
                 : "Free the memory, or give it an owner that does.") +
         " If it is meant to last, accept it with --suppressions.";
}

static bool isLost(const ProfileFacts &P, const Context &C) {
  return C.Stats.has(Measure::Lost) && C.Stats.LostObjects != 0 &&
         P.V.leakKind(C) == LeakKind::Leak;
}

static bool isOnlyLostThroughOthers(const Figures &F) {
  return F.LostBytes != 0 && F.IndirectlyLostBytes >= F.LostBytes;
}

static std::optional<double> lostImpact(const ProfileFacts &P,
                                        const PickedContexts &S) {
  const Figures &F = S.Sum;
  // Their bytes count for the leak that leads to them, so they come after all.
  if (isOnlyLostThroughOthers(F))
    return shareOfHeap(P, F.LostBytes) * 0x1p-64;
  return shareOfHeap(P, UInt128{F.LostBytes - F.IndirectlyLostBytes} +
                            F.LostThroughBytes);
}

static void describeLost(const ProfileFacts &P, const PickedContexts &S,
                         Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatBytes(F.LostBytes) + " is never freed, and is lost";
  Out.Evidence = describeSome(F, F.LostObjects) + " out of reach of any " +
                 "pointer at exit." + describeIdleness(P, F);
  if (isOnlyLostThroughOthers(F)) {
    Out.Evidence += " Only other lost objects point to this memory.";
    Out.Remedy = "Mend the leak of the objects that own it first.";
    return;
  }
  if (const uint64_t Own = F.IndirectlyLostBytes; F.LostThroughBytes > Own)
    Out.Evidence += " Through this memory, " +
                    formatBytes(F.LostThroughBytes - Own) +
                    " from other places is lost too.";
  Out.Remedy = remedyOfLeak(F);
}

static bool mayBeLost(const ProfileFacts &P, const Context &C) {
  return isLeftAtExit(P, C) && !C.Stats.has(Measure::Lost);
}

static std::optional<double> leakImpact(const ProfileFacts &P,
                                        const PickedContexts &S) {
  return shareOfHeap(P, S.Sum.LeakedBytes);
}

static void describeLeak(const ProfileFacts &P, const PickedContexts &S,
                         Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatBytes(F.LeakedBytes) + " is never freed";
  Out.Evidence = describeSome(F, F.LeakedObjects) + " live at exit." +
                 describeIdleness(P, F);
  Out.Remedy = remedyOfLeak(F);
}

ArrayRef<Rule> findings::leakRules() {
  static constexpr Rule Rules[] = {
      {"leak", isLost, &Figures::LostBytes, lostImpact, describeLost},
      {"leak", mayBeLost, &Figures::LeakedBytes, leakImpact, describeLeak}};
  return Rules;
}

//===-- Pinned pages ------------------------------------------------------===//

static bool pins(const ProfileFacts &, const Context &C) {
  const Figures &F = C.Stats;
  return F.has(Measure::Pinned) && F.LeakedObjects != 0 &&
         F.PinnedBytes / 2 >= F.LeakedBytes &&
         F.PinnedBytes / F.LeakedObjects >= 2 * MaxOverhead;
}

static double shareOfResident(const ProfileFacts &P, uint64_t Bytes) {
  UInt128 Resident = 0;
  for (const Run &R : P.V.profile().Runs)
    Resident += R.Resident ? R.Resident->Last.Resident : 0;
  return shareOf(Bytes, std::max<UInt128>(Resident, Bytes));
}

static std::optional<double> pinningImpact(const ProfileFacts &P,
                                           const PickedContexts &S) {
  if (perRun(P, S.Sum.PinnedBytes) < MinPinnedBytes)
    return std::nullopt;
  const double Share = shareOfResident(P, S.Sum.PinnedBytes);
  return valueIf(Share >= MinPinnedShare, Share);
}

static void describePinning(const ProfileFacts &P, const PickedContexts &S,
                            Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatBytes(F.LeakedBytes) + " of survivors pin " +
              formatBytes(F.PinnedBytes);
  Out.Evidence = describeSome(F, F.LeakedObjects) +
                 " live on pages that are otherwise mostly free, and that the "
                 "allocator thus cannot give back. That is " +
                 percent(shareOfResident(P, F.PinnedBytes)) +
                 " of the resident size.";
  Out.Remedy =
      F.LeakedObjects >= F.Allocations / 2
          ? "Keep them apart from the objects that are freed around them: "
            "rebuild with -fheap-profile-use, whose hints do that, or give "
            "them an arena of their own."
          : "Copy the survivors to new blocks once most of the others are "
            "freed. Or allocate the objects that will last from a call of "
            "their own, so that the hints of -fheap-profile-use can keep them "
            "apart.";
}

//===-- Steady growth -----------------------------------------------------===//

static bool grows(const ProfileFacts &P, const Context &C) {
  // If most of it is lost, the leak finding says more.
  return C.Stats.SteadyGrowth != 0 &&
         !(isLost(P, C) && C.Stats.LostBytes >= C.Stats.LeakedBytes / 2) &&
         P.V.leakKind(C) == LeakKind::Leak;
}

/// A short run that ends by itself has likely built up the data it works on.
static bool isBatchJob(const ProfileFacts &P) {
  return P.Exited &&
         P.Seconds <
             MaxBatchSeconds * static_cast<double>(P.V.profile().Runs.size());
}

static std::optional<double> growingImpact(const ProfileFacts &P,
                                           const PickedContexts &S) {
  const double Share = shareOfHeap(P, S.Sum.SteadyGrowth);
  if (S.Sum.SteadyGrowth < MinGrownBytes || Share < MinGrownShare)
    return std::nullopt;
  // In a process that goes on, it will outweigh any waste in the end.
  if (!P.Exited)
    return 0.5 + Share;
  return isBatchJob(P) ? Share / 10 : Share;
}

static void describeGrowing(const ProfileFacts &P, const PickedContexts &S,
                            Finding &Out) {
  const Figures &F = S.Sum;
  const size_t NumRuns = P.V.profile().Runs.size();
  const bool WasFreed = F.LeakedBytes < F.SteadyGrowth;
  Out.Title = WasFreed
                  ? "Memory keeps growing, and is freed only at exit"
                  : formatBytes(F.LeakedBytes) + " is live, and keeps growing";
  Out.Evidence = "It gained " + formatBytes(F.SteadyGrowth) +
                 " in the second half of " +
                 (NumRuns == 1 ? "the run" : "the runs") + ", at a steady pace";
  if (NumRuns == 1 && P.Seconds > 0)
    Out.Evidence += " of " +
                    formatBytes(static_cast<UInt128>(
                        2 * static_cast<double>(F.SteadyGrowth) / P.Seconds)) +
                    " a second";
  Out.Evidence +=
      WasFreed ? "."
               : ". " + describeSome(F, F.LeakedObjects) + " live at the end.";
  if (wasAttached(P.V.profile())) {
    Out.Title = formatBytes(F.LeakedBytes) + " is live, and may be growing";
    Out.Evidence += " They may only have replaced objects from before the "
                    "attach, whose frees are not seen; see whether the "
                    "resident size grew too.";
  }
  Out.Remedy = "If this is a cache or a log, give it a limit. Otherwise look "
               "for what keeps the objects, or forgets to free them.";
  if (isBatchJob(P))
    Out.Remedy += " It is no fault if the program must hold all of its input.";
}

ArrayRef<Rule> findings::footprintRules() {
  static constexpr Rule Rules[] = {
      {"pinning", pins, &Figures::PinnedBytes, pinningImpact, describePinning,
       "Make the objects that will last together, apart from those that will "
       "not, or give it an allocator of its own."},
      {"growing", grows, &Figures::SteadyGrowth, growingImpact,
       describeGrowing}};
  return Rules;
}
