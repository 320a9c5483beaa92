//===- Rules.cpp - The kinds of findings ----------------------------------===//

#include "tools/profdata-heap/findings/Rules.h"
#include "profile/model/Units.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

// The manual lists these limits. Counts and bytes are per run.
constexpr double MinShare = 0.05;
constexpr uint64_t MinCalls = 1000;
constexpr double MinCallsPerSecond = 100;
constexpr uint64_t MinLargeCalls = 100;
constexpr uint64_t MinLargeBytes = 64 * MiB;
constexpr uint64_t MinGrowthSteps = 4;
constexpr uint64_t MinOutgrownBytes = 64 * KiB;
constexpr uint64_t MinUnusedBytes = 256 * KiB;
constexpr uint64_t MinColdBytes = MiB;
constexpr uint64_t MaxStackBytes = 4 * KiB;
constexpr uint64_t MinAccessesToWeigh = 100'000'000;
constexpr uint64_t AccessesPerCall = 100;
constexpr double MinShareOfWork = 0.005;

ProfileFacts::ProfileFacts(const View &V)
    : V(V), Containers(V), Sites(V), Exited(V.profile().allExited()),
      Estimated(V.profile().isEstimated()) {
  for (const Run &R : V.profile().Runs)
    Seconds += static_cast<double>(R.DurationNs) / 1e9;
}

double findings::shareOf(UInt128 Part, std::optional<UInt128> Whole) {
  if (!Whole || *Whole == 0)
    return 0;
  return static_cast<double>(Part) / static_cast<double>(*Whole);
}

uint64_t findings::perRun(const ProfileFacts &P, uint64_t Total) {
  return Total / std::max<size_t>(P.V.profile().Runs.size(), 1);
}

static std::optional<double> ifLarge(double Share) {
  return valueIf(Share >= MinShare, Share);
}

/// The share that \p Calls have of all allocations, or 0 if they are too few to
/// cost any time.
static double shareOfCalls(const ProfileFacts &P, uint64_t Calls) {
  if (perRun(P, Calls) < MinCalls ||
      static_cast<double>(Calls) < MinCallsPerSecond * P.Seconds)
    return 0;
  return shareOf(Calls, P.V.totals().Allocations);
}

/// Whether \p Calls of the allocator, and one pass over \p Bytes, are too
/// little of the program's work to show in its time. A program that hardly
/// allocates still has lines with a large share of its allocations.
static bool costsNoTime(const ProfileFacts &P, uint64_t Calls, uint64_t Bytes) {
  const UInt128 Work = P.V.totals().Accesses.value_or(0);
  return Work >= UInt128{MinAccessesToWeigh} * P.V.profile().Runs.size() &&
         shareOf((UInt128{Calls} * AccessesPerCall) +
                     (Bytes / sizeof(uint64_t)),
                 Work) < MinShareOfWork;
}

static double shareOfPeak(const ProfileFacts &P, const Figures &F) {
  return shareOf(F.BytesAtPeak, P.V.totals().PeakBytes);
}

std::string findings::percent(double Share) {
  return formatPercent(100 * Share);
}

std::string findings::describeSizes(const Figures &F) {
  if (!F.has(Measure::Sizes) || F.Size.empty())
    return "";
  return " of " + formatByteRange(F.Size.Min, F.Size.Max);
}

/// "12 objects of 16 B, 40% of all allocations and 2% of all bytes"
static std::string describeVolume(const ProfileFacts &P, const Figures &F) {
  const Totals &All = P.V.totals();
  std::string Text = countOf(F.Allocations, "object") + describeSizes(F);
  if (All.Allocations && All.Bytes)
    Text += ", " + percent(shareOf(F.Allocations, All.Allocations)) +
            " of all allocations and " + percent(shareOf(F.Bytes, All.Bytes)) +
            " of all bytes";
  return Text;
}

static std::string spellClass(StringRef Class) {
  return Class == "std::basic_string" ? "std::string" : Class.str();
}

//===-- Growth ------------------------------------------------------------===//

static bool growsByRealloc(const ProfileFacts &, const Context &C) {
  return C.Stats.has(Measure::Allocations | Measure::Growth) &&
         C.Stats.Growths != 0;
}

static std::optional<double> growthImpact(const ProfileFacts &P, uint64_t Steps,
                                          uint64_t OutgrownBytes) {
  if (costsNoTime(P, Steps, OutgrownBytes))
    return std::nullopt;
  const bool CopiesMuch = perRun(P, Steps) >= MinGrowthSteps &&
                          perRun(P, OutgrownBytes) >= MinOutgrownBytes;
  return ifLarge(
      std::max(shareOfCalls(P, Steps),
               CopiesMuch ? shareOf(OutgrownBytes, P.V.totals().Bytes) : 0));
}

/// Doubling outgrows half of the bytes, and a factor of 1.5 two thirds.
static bool growsByFactor(const Figures &F) {
  return shareOf(F.GrownFromBytes, F.Bytes) <= 0.8;
}

static std::optional<double> reallocImpact(const ProfileFacts &P,
                                           const PickedContexts &S) {
  // A few large steps by a factor are the usual repair, and realloc seldom
  // copies for them.
  if (growsByFactor(S.Sum) && shareOfCalls(P, S.Sum.Growths) == 0)
    return std::nullopt;
  return growthImpact(P, S.Sum.Growths, S.Sum.GrownFromBytes);
}

static void describeRealloc(const ProfileFacts &P, const PickedContexts &S,
                            Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = "Blocks grow by realloc " + formatCount(F.Growths) + " times";
  Out.Evidence = describeVolume(P, F) + ". Growing may have copied up to " +
                 formatBytes(F.GrownFromBytes) + ".";
  Out.Remedy = "Reserve the final size at the start";
  Out.Remedy += growsByFactor(F)
                    ? ", or begin with a larger capacity."
                    : ", or double the capacity instead of adding a little.";
}

static bool growsContainer(const ProfileFacts &P, const Context &C) {
  return C.Stats.has(Measure::Allocations | Measure::Sizes) &&
         !P.Containers.find(C).empty();
}

static std::optional<double> containerImpact(const ProfileFacts &P,
                                             const PickedContexts &S) {
  // A container that doubles passes through each size class once, so the
  // fullest class tells how many there were. Each needs one allocation anyway.
  uint64_t NumContainers = 0;
  for (const Histogram::Bucket &B : S.Sum.SizeHistogram.buckets())
    NumContainers = std::max(NumContainers, B.Count);
  if (NumContainers == 0 || shareOf(NumContainers, S.Sum.Allocations) > 0.4)
    return std::nullopt;
  return growthImpact(P, S.Sum.Allocations - NumContainers, S.Sum.Bytes / 2);
}

static void describeContainer(const ProfileFacts &P, const PickedContexts &S,
                              Finding &Out) {
  Out.Title = "A " + spellClass(P.Containers.find(*S.Contexts.front())) +
              " allocates " + formatCount(S.Sum.Allocations) +
              " times as it grows";
  Out.Evidence =
      describeVolume(P, S.Sum) + ". Each step moves all that it holds.";
  Out.Remedy = "Call reserve() with the expected size before filling it.";
}

//===-- Churn -------------------------------------------------------------===//

static bool isAllocated(const ProfileFacts &, const Context &C) {
  return C.Stats.has(Measure::Allocations) && C.Stats.Allocations != 0;
}

static bool isShortLived(const ProfileFacts &P, const Context &C) {
  const Figures &F = C.Stats;
  if (!isAllocated(P, C))
    return false;
  if (isMostlyTemporary(F))
    return true;
  return P.V.classes().longevity(F) == Longevity::Short &&
         shareOf(F.TotalLifetimeNs, F.TotalRunNs) <= 0.01;
}

static std::optional<double> churnImpact(const ProfileFacts &P,
                                         const PickedContexts &S) {
  const Figures &F = S.Sum;
  // Blocks that realloc replaces are a case for "growth".
  if (F.has(Measure::Growth) && F.Growths > F.Allocations / 2)
    return std::nullopt;
  const bool AreLarge = F.Bytes / F.Allocations >= MaxStackBytes;
  if (costsNoTime(P, F.Allocations, AreLarge ? F.Bytes : 0))
    return std::nullopt;
  const double Calls = shareOfCalls(P, F.Allocations);
  // Large blocks also cost page faults and clearing, so fewer of them matter.
  const bool BytesMatter =
      AreLarge && (Calls != 0 || (perRun(P, F.Allocations) >= MinLargeCalls &&
                                  perRun(P, F.Bytes) >= MinLargeBytes));
  return ifLarge(
      std::max(Calls, BytesMatter ? shareOf(F.Bytes, P.V.totals().Bytes) : 0));
}

static bool fitsOnStack(const Figures &F) {
  return F.has(Measure::Sizes) && F.Size.Max <= MaxStackBytes;
}

static std::string churnEvidence(const ProfileFacts &P, const Figures &F) {
  std::string Text = describeVolume(P, F);
  if (const std::optional<UInt128> Mean = F.meanLifetimeNs())
    Text += ", lived for " + formatDuration(*Mean) + " on average";
  if (F.has(Measure::Temporary) && F.Temporary > F.Allocations / 10)
    Text += ". " + percent(shareOf(F.Temporary, F.Allocations)) +
            " were freed before the next allocation";
  return Text + ".";
}

/// What to do if the objects are parts of a copy, and otherwise nothing.
static std::string remedyOfCopy(const ProfileFacts &P,
                                const PickedContexts &S) {
  const SiteContext &Lead = S.lead();
  StringRef Copied;
  for (NodeId Id = Lead.C->Leaf; Id != Lead.Line;
       Id = P.V.profile().Nodes[Id].Caller)
    if (const StringRef Class =
            copiedClass(P.V, P.V.profile().Nodes[Id].Callee);
        !Class.empty())
      Copied = Class;
  if (Copied.empty())
    return "";
  return "Avoid the copy of the " + spellClass(Copied) +
         ": take a reference to it, or move it.";
}

/// Whether the objects look like scratch space. A large one may outlive other
/// allocations, if it is freed before its own stack allocates again.
static bool areScratch(const Figures &F) {
  return isMostlyTemporary(F) || (!fitsOnStack(F) && F.has(Measure::Overlaps) &&
                                  F.Overlaps < F.Allocations / 10);
}

static void describeChurn(const ProfileFacts &P, const PickedContexts &S,
                          Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatCount(F.Allocations) + " short-lived allocations churn " +
              "through " + formatBytes(F.Bytes);
  Out.Evidence = churnEvidence(P, F);
  if (std::string Remedy = remedyOfCopy(P, S); !Remedy.empty())
    Out.Remedy = std::move(Remedy);
  else if (!areScratch(F))
    Out.Remedy = "Recycle the objects through a free list, or take them from "
                 "an arena that is released at once.";
  else if (fitsOnStack(F))
    Out.Remedy = "Keep the data on the stack or within its owner, or let the "
                 "caller pass a buffer that it reuses.";
  else
    Out.Remedy = "Let the caller or the thread keep a buffer, and reuse it.";
}

static std::optional<double> reuseImpact(const ProfileFacts &P,
                                         const PickedContexts &S) {
  // A sample cannot exclude an overlap.
  if (!S.isWholeSite() || S.isInLibrary() || P.Estimated ||
      S.Sum.overlapped().value_or(true))
    return std::nullopt;
  return churnImpact(P, S);
}

static void describeReuse(const ProfileFacts &P, const PickedContexts &S,
                          Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatCount(F.Allocations) +
              " short-lived allocations never overlap: one buffer would do";
  Out.Evidence = churnEvidence(P, F) + " No two were live at once.";
  Out.Remedy = remedyOfCopy(P, S);
  if (!Out.Remedy.empty())
    return;
  Out.Remedy = "Allocate one buffer";
  if (F.has(Measure::Sizes))
    Out.Remedy += " of " + formatBytes(F.Size.Max);
  Out.Remedy += " outside the loop and reuse it";
  Out.Remedy += fitsOnStack(F) ? ", or put it on the stack." : ".";
}

//===-- Idle memory -------------------------------------------------------===//

std::optional<StringRef> findings::uninstrumentedOwner(const ProfileFacts &P,
                                                       const Context &C) {
  const Profile &Whole = P.V.profile();
  const StringId Module = Whole.frame(Whole.Nodes[C.Leaf]).Module;
  return valueIf(!binary_search(Whole.InstrumentedModules, Module),
                 Whole.string(Module));
}

bool findings::isOwnedBySystem(const ProfileFacts &P, const Context &C) {
  const Profile &Whole = P.V.profile();
  const Node &Leaf = Whole.Nodes[C.Leaf];
  const Frame &F = Whole.frame(Leaf);
  if (P.V.frames().isLibrary(Leaf.Callee))
    return F.File == NoString || uninstrumentedOwner(P, C);
  return F.File == NoString && Whole.string(F.Function).starts_with("__");
}

static bool isUnused(const ProfileFacts &P, const Context &C) {
  return isAllocated(P, C) && C.Stats.Accesses && !C.Stats.Accesses->Partial &&
         C.Stats.Accesses->Total == 0 && !P.Estimated && !isLeftAtExit(P, C) &&
         !isOwnedBySystem(P, C) && !isArena(C.Stats);
}

static std::optional<double> unusedImpact(const ProfileFacts &P,
                                          const PickedContexts &S) {
  const Figures &F = S.Sum;
  const double Share =
      std::max(shareOf(F.Bytes, P.V.totals().Bytes), shareOfPeak(P, F));
  if (perRun(P, F.Bytes) < MinUnusedBytes || Share < MinShare)
    return std::nullopt;
  // Most likely such a library uses its memory, so sure findings go first.
  return uninstrumentedOwner(P, *S.Contexts.front()) ? Share / 10 : Share;
}

static void describeUnused(const ProfileFacts &P, const PickedContexts &S,
                           Finding &Out) {
  Out.Title = formatBytes(S.Sum.Bytes) + " has no counted access";
  Out.Evidence = describeVolume(P, S.Sum) + ". ";
  if (const std::optional<StringRef> Owner =
          uninstrumentedOwner(P, *S.Contexts.front())) {
    const std::string Name = Owner->empty() ? "a library" : Owner->str();
    Out.Evidence += "The memory was allocated by " + Name +
                    ", which is uninstrumented and may well be its user.";
    Out.Remedy = "Build " + Name +
                 " with -fheap-profile to find out, before removing anything.";
    return;
  }
  Out.Evidence += P.Exited ? "The memory is unused"
                           : "The memory was unused up to the dump";
  Out.Evidence += ", unless it was passed to uninstrumented code.";
  Out.Remedy = "Remove the allocation, or put it off until the first use.";
}

/// A block that is never used should go, and not be recycled.
static std::optional<double> unusedChurnImpact(const ProfileFacts &P,
                                               const PickedContexts &S) {
  UInt128 OfSite = 0;
  for (const SiteContext &M : S.AtSite)
    OfSite += M.C->Stats.Allocations;
  if (shareOf(S.Sum.Allocations, OfSite) < 0.75 || S.isInLibrary() ||
      uninstrumentedOwner(P, *S.Contexts.front()))
    return std::nullopt;
  const std::optional<double> OfChurn = churnImpact(P, S);
  return OfChurn ? std::max(OfChurn, unusedImpact(P, S)) : std::nullopt;
}

static void describeUnusedChurn(const ProfileFacts &P, const PickedContexts &S,
                                Finding &Out) {
  describeUnused(P, S, Out);
  Out.Title += ", in " + countOf(S.Sum.Allocations, "unused allocation");
  Out.Remedy += " If uninstrumented code does use it, allocate it less often.";
}

static bool isCold(const ProfileFacts &P, const Context &C) {
  const Figures &F = C.Stats;
  const Classifier &Classes = P.V.classes();
  const double Density = F.density().value_or(0);
  if (Density == 0 || !F.has(Measure::Peak) || isLeftAtExit(P, C) ||
      Classes.longevity(F) != Longevity::Long || uninstrumentedOwner(P, C) ||
      isOwnedBySystem(P, C))
    return false;
  // The class alone would take in data that is merely not the hottest, so the
  // memory must also have been passed over about once at most. One pass makes
  // 0.125 accesses per byte if it goes by words, and 1 if it goes by bytes.
  constexpr double UnderOnePass = 0.1;
  constexpr double OnePassByWords = 0.2;
  constexpr double OnePassByBytes = 1;
  if (Density < UnderOnePass)
    return true;
  return Classes.hotness(F) == Hotness::Cold &&
         (Density < OnePassByWords ||
          (Density <= OnePassByBytes && Density <= Classes.meanDensity() / 10));
}

static std::optional<double> coldImpact(const ProfileFacts &P,
                                        const PickedContexts &S) {
  if (S.Sum.BytesAtPeak < MinColdBytes)
    return std::nullopt;
  return ifLarge(shareOfPeak(P, S.Sum));
}

static void describeCold(const ProfileFacts &P, const PickedContexts &S,
                         Finding &Out) {
  const Figures &F = S.Sum;
  Out.Title = formatBytes(F.BytesAtPeak) + " is long-lived and cold";
  Out.Evidence = countOf(F.Allocations, "object") + describeSizes(F) + ", " +
                 percent(shareOfPeak(P, F)) + " of the peak; " +
                 P.V.classes().longevityReason(F) + "; " +
                 P.V.classes().hotnessReason(F) + ".";
  Out.Remedy = "Allocate less, fill it on demand, or free it after its last "
               "use. If it must stay, -fheap-profile-use keeps cold data apart "
               "from hot.";
}

ArrayRef<Rule> findings::wasteRules() {
  static constexpr Rule Rules[] = {
      {"unused", isUnused, &Figures::Allocations, unusedChurnImpact,
       describeUnusedChurn},
      {"growth", growsByRealloc, &Figures::GrownFromBytes, reallocImpact,
       describeRealloc,
       "Tell it the final size in advance, if it has a way to."},
      {"growth", growsContainer, &Figures::Bytes, containerImpact,
       describeContainer},
      {"never-overlapping", isAllocated, &Figures::Allocations, reuseImpact,
       describeReuse},
      {"churn", isShortLived, &Figures::Allocations, churnImpact, describeChurn,
       "Call it less often, or look for a form of the call that keeps its "
       "state from one time to the next."},
      {"unused", isUnused, &Figures::Bytes, unusedImpact, describeUnused},
      {"cold", isCold, &Figures::BytesAtPeak, coldImpact, describeCold,
       "Release what it made for you sooner, or ask it for less."}};
  return Rules;
}
