//===- Trial.cpp - Measure a program with hints on and off ----------------===//
//
// Two runs warm the caches and are not measured. The first has
// HEAPPROF_HINTS=stats, and shows whether the program is hinted. The second has
// hints off, and shows whether and at what cost the program can be traced.
//
// The pairs then run in the order on, off, off, on, and so forth, so that
// neither side gains from going first or from a machine that is warming up.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/trial/Trial.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/support/Terminal.h"
#include "tools/profdata-heap/trial/Statistics.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>
#include <sys/wait.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::trial;

/// A stop for the tracer takes some tens of microseconds. A run is timed while
/// it is traced only if it has no more stops than a short wrapper script
/// causes, plus one in each such period.
constexpr uint64_t FreeStops = 16;
constexpr uint64_t NsPerFreeStop = 20'000'000;
/// In a run shorter than this, starting the process hides what hints change.
constexpr uint64_t ShortRunNs = 100'000'000;

namespace {

/// What the allocator printed with HEAPPROF_HINTS=stats.
struct StatsOutput {
  bool HasTable = false;
  bool PlacedObjects = false;
  bool OtherAllocator = false;
};

class Experiment {
public:
  Experiment(const Program &P, int ExitStatus, Streams IO)
      : P(P), ExitStatus(ExitStatus), IO(std::move(IO)) {}

  Expected<Trial> run(unsigned Pairs);

private:
  Error warmUp();
  Expected<RunResult> tryTracing();
  Error measure(Hints Mode);
  void noteLimits();

  bool endedWell(const RunResult &R) const {
    return WIFEXITED(R.Status) && WEXITSTATUS(R.Status) == ExitStatus;
  }
  Expected<RunResult> runChecked(Hints Mode, bool Trace);
  Error explainBadEnd(const RunResult &R, Hints Mode) const;
  /// Adds a caveat, unless there is one of that kind.
  void note(StringRef Kind, const Twine &Message);

  const Program &P;
  const int ExitStatus;
  Streams IO;
  Trial Result;
  unsigned GoodRuns = 0;
  bool CanTrace = true;
  /// Whether tracing costs so much that time needs runs of its own.
  bool TimeApart = false;
};

} // namespace

static StatsOutput parseStats(StringRef Text) {
  StatsOutput Stats;
  while (!(Text = Text.split("heapprof: ").second).empty()) {
    const StringRef Line = Text.split('\n').first;
    SmallVector<StringRef> Words;
    SplitString(Line, Words);
    if (Line.contains("uses another allocator"))
      Stats.OtherAllocator = true;
    else if (join(Words, " ") == "class objects bytes")
      Stats.HasTable = true;
    else if (Words.size() >= 3 && all_of(Words.back(), isDigit))
      Stats.PlacedObjects |= Words.front() != "unhinted";
  }
  return Stats;
}

/// Repeats the last lines of a program's output, which may say why it failed.
static void printEndOf(StringRef Output) {
  constexpr size_t MaxBytes = 1000;
  constexpr size_t MaxLines = 8;
  SmallVector<StringRef> Lines;
  SplitString(Output.take_back(MaxBytes), Lines, "\r\n");
  erase_if(Lines,
           [](StringRef Line) { return Line.starts_with("heapprof: "); });
  for (const StringRef Line : ArrayRef(Lines).take_back(MaxLines))
    printWarning(("the program said: " + Line).str());
}

/// Picks the largest of the processes that are most likely to be hinted, so
/// that a wrapper is not taken for the program. Returns null if there is none.
static const ProcessMemory *mainProcess(ArrayRef<ProcessMemory> Processes) {
  if (Processes.empty())
    return nullptr;
  return std::ranges::max_element(Processes, {}, [](const ProcessMemory &M) {
    return std::pair(M.Linked, M.PeakBytes);
  });
}

static size_t countHinted(const RunResult &R) {
  return std::ranges::count(R.Processes, Linkage::HintedLibrary,
                            &ProcessMemory::Linked);
}

void Experiment::note(StringRef Kind, const Twine &Message) {
  if (std::ranges::count(Result.Caveats, Kind, &TrialCaveat::Kind) == 0)
    Result.Caveats.push_back({Kind, Message.str()});
}

Error Experiment::explainBadEnd(const RunResult &R, Hints Mode) const {
  if (auto Log = expectedToOptional(IO.readLog()))
    printEndOf((*Log)->getBuffer());
  const bool Exited = WIFEXITED(R.Status);
  const std::string Code =
      std::to_string(Exited ? WEXITSTATUS(R.Status) : WTERMSIG(R.Status));
  std::string Message = "'" + P.Words.front() + "' ";
  Message += Exited ? "exited with status " + Code
                    : "was killed by signal " + Code + " (" +
                          strsignal(WTERMSIG(R.Status)) + ")";
  Message += std::string(" with HEAPPROF_HINTS=") + nameOf(Mode);
  if (GoodRuns != 0)
    Message += ", after " + countOf(GoodRuns, "run") + " with status " +
               std::to_string(ExitStatus) +
               "; runs that end differently cannot be compared";
  else if (Exited)
    Message += "; if that is its normal end, pass --exit-status=" + Code;
  return createStringError(Message);
}

Expected<RunResult> Experiment::runChecked(Hints Mode, bool Trace) {
  Expected<RunResult> R = runOnce(P, Mode, Trace, IO);
  if (!R)
    return R;
  if (!endedWell(*R))
    return explainBadEnd(*R, Mode);
  ++GoodRuns;
  return R;
}

Expected<RunResult> Experiment::tryTracing() {
  Expected<RunResult> R = runOnce(P, Hints::Off, /*Trace=*/true, IO);
  if (!R)
    return R;
  std::string Obstacle;
  if (endedWell(*R)) {
    ++GoodRuns;
    if (R->TraceError)
      Obstacle = "ptrace was refused (" + R->TraceError.message() + ")";
  } else {
    // A set-uid wrapper fails under a tracer, and so does one that is a tracer.
    R = runChecked(Hints::Off, /*Trace=*/false);
    if (!R)
      return R;
    Obstacle = "the program failed under ptrace, and succeeded without";
  }
  CanTrace = Obstacle.empty();
  TimeApart = R->Stops > FreeStops + R->WallNs / NsPerFreeStop;
  if (!CanTrace)
    note("no_final_memory",
         "Final memory was not measured, because " + Obstacle + ".");
  return R;
}

Error Experiment::warmUp() {
  if (Error E = runChecked(Hints::Stats, /*Trace=*/false).takeError())
    return E;
  Expected<std::unique_ptr<MemoryBuffer>> Log = IO.readLog();
  if (!Log)
    return Log.takeError();
  const StatsOutput Stats = parseStats((*Log)->getBuffer());
  if (Stats.OtherAllocator && !Stats.HasTable)
    return createStringError("'" + P.Words.front() +
                             "' uses another allocator than the one that "
                             "follows its hints, so they have no effect");

  Expected<RunResult> Traced = tryTracing();
  if (!Traced)
    return Traced.takeError();
  // The table is missing after _exit(), or if a wrapper hides the output.
  if (!Stats.HasTable && countHinted(*Traced) == 0)
    return createStringError(
        "'" + P.Words.front() +
        "' is not hinted, so there is nothing to compare: it printed no table "
        "with HEAPPROF_HINTS=stats, and was not seen to load heapprof's "
        "allocator; compile and link it with -fheap-profile-use");
  if (Stats.HasTable && !Stats.PlacedObjects)
    note("nothing_placed",
         "No allocation of this run had a hint. Check that the profile is of "
         "this program and of a similar workload.");
  if (!Stats.HasTable)
    note("unconfirmed_hints",
         "The program printed no table with HEAPPROF_HINTS=stats. That is "
         "normal if it does not exit normally or its output is redirected, "
         "but check that no wrapper sets or clears the variable.");
  return Error::success();
}

Error Experiment::measure(Hints Mode) {
  const auto Add = [Mode](Series &To, std::optional<uint64_t> Value) {
    (Mode == Hints::On ? To.On : To.Off)
        .push_back(Value == 0U ? std::nullopt : Value);
  };
  Expected<RunResult> R = runChecked(Mode, CanTrace);
  if (!R)
    return R.takeError();
  if (const ProcessMemory *Main = mainProcess(R->Processes)) {
    Result.Process = Main->Name;
    Add(Result.PeakBytes, Main->PeakBytes);
    Add(Result.FinalBytes, Main->FinalBytes);
  } else {
    Add(Result.PeakBytes, R->UntracedPeakBytes);
    Add(Result.FinalBytes, std::nullopt);
    note("no_final_memory", "Final memory was not measured, because /proc "
                            "could not be read as the program exited.");
    if (!R->UntracedPeakBytes)
      note("no_peak_memory",
           "Peak memory was not measured, because without ptrace and /proc so "
           "small a peak cannot be told from profdata-heap's own memory.");
  }
  if (countHinted(*R) > 1)
    note("several_processes",
         "Several hinted processes ran. Memory is that of the largest one.");
  if (R->LeftProcesses)
    note("left_processes", "The program left processes running. They are not "
                           "measured, and may have disturbed later runs.");

  if (TimeApart) {
    R = runChecked(Mode, /*Trace=*/false);
    if (!R)
      return R.takeError();
  }
  Add(Result.WallNs, R->WallNs);
  Add(Result.CpuNs, R->CpuNs);
  return Error::success();
}

void Experiment::noteLimits() {
  if (Result.Pairs < MinPairsForInterval)
    note("too_few_runs",
         "An interval needs at least --runs=" + Twine(MinPairsForInterval) +
             ", so these ratios may be noise.");
  if (const auto Wall = estimate(Result.WallNs.On, Result.WallNs.Off);
      Wall && Wall->Off < ShortRunNs)
    note("short_runs", "A run takes less than " + formatDuration(ShortRunNs) +
                           ", so start-up weighs heavily. Try a larger input.");
  if (!estimate(Result.CpuNs.On, Result.CpuNs.Off))
    note("no_cpu_time", "CPU time was not measured, because the kernel counted "
                        "none for one of the runs.");
}

Expected<Trial> Experiment::run(unsigned Pairs) {
  Result.Words = P.Words;
  Result.Pairs = Pairs;
  if (Error E = warmUp())
    return E;
  Progress Status;
  for (unsigned Pair = 0; Pair != Pairs; ++Pair) {
    Status.update("running pair", Pair + 1, Pairs);
    const bool OnFirst = Pair % 2 == 0;
    for (const bool On : {OnFirst, !OnFirst})
      if (Error E = measure(On ? Hints::On : Hints::Off))
        return E;
  }
  noteLimits();
  return std::move(Result);
}

Expected<Trial> trial::runTrial(const Program &P, unsigned Pairs,
                                int ExitStatus) {
  Expected<Streams> IO = Streams::create();
  if (!IO)
    return IO.takeError();
  return Experiment(P, ExitStatus, std::move(*IO)).run(Pairs);
}
