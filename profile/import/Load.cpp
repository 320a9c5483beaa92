//===- Load.cpp - Merge any inputs into one profile -----------------------===//
//
// Only the latest dump of a run counts. Where a run may have several, they are
// read twice: first to find the latest, then to add that one. So only a few
// files are in memory at a time.
//
//===----------------------------------------------------------------------===//

#include "profile/import/Load.h"
#include "profile/import/RawImporter.h"
#include "profile/io/MergedFile.h"
#include "profile/model/ProfileBuilder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include <map>

using namespace llvm;
using namespace heapprof;

static std::optional<sys::TimePoint<>> modificationTime(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !is_regular_file(Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

namespace {

class Loader {
public:
  Loader(Symbolizer &Symbols, ArrayRef<ThresholdOverride> Overrides,
         BadInputHandler OnBadInput, ProgressHandler OnProgress)
      : Symbols(Symbols), Importer(Builder, Symbols), Overrides(Overrides),
        OnBadInput(OnBadInput), OnProgress(OnProgress) {
    for (const ThresholdOverride &Override : Overrides)
      ClassThresholds.*Override.Member = Override.Value;
  }

  /// Must be called once, with all files and folders.
  Error add(ArrayRef<std::string> Paths);
  Expected<Profile> finish();

private:
  struct Dump {
    uint64_t Number = 0;
    Input File;
  };

  /// Lets the caller skip an input. That is possible only while nothing of it
  /// has been added.
  Error reject(StringRef Path, Error E) const {
    return OnBadInput ? OnBadInput(Path, std::move(E)) : std::move(E);
  }

  Error readEach(MutableArrayRef<Input> Inputs, StringRef Activity,
                 function_ref<Error(Input)> Add) const {
    return readInputs(
        Inputs,
        [&](size_t Index) {
          if (OnProgress)
            OnProgress(Activity, Index + 1, Inputs.size());
        },
        Add,
        [&](StringRef Path, Error E) { return reject(Path, std::move(E)); });
  }

  Error addFile(Input In);
  Error addMerged(const std::string &Path, Profile P);
  void noteDump(UInt128 Id, uint64_t Number, Input In);
  Error noteHeapDump(Input In);
  Error addDump(const Input &In);
  Error addHeapDump(const std::string &Path, const HeapDump &Dump);
  Error claimRun(UInt128 Id, StringRef Program, uint32_t Pid,
                 const std::string &Path);
  Error adoptThresholds(const Thresholds &Theirs, const std::string &Path);

  Symbolizer &Symbols;
  ProfileBuilder Builder;
  RawImporter Importer;
  ArrayRef<ThresholdOverride> Overrides;
  BadInputHandler OnBadInput;
  ProgressHandler OnProgress;
  Thresholds ClassThresholds;
  size_t NumFiles = 0;
  /// The only input, if it has no need of the builder.
  std::optional<Profile> Finished;
  std::map<UInt128, Dump> LatestDumps;
  /// The file that each run, and each changed threshold, came from.
  std::map<UInt128, std::string> RunSources;
  StringMap<std::string> ThresholdSources;
};

} // namespace

Error Loader::claimRun(UInt128 Id, StringRef Program, uint32_t Pid,
                       const std::string &Path) {
  auto Earlier = RunSources.find(Id);
  // A renamed dump may be of any process with its layout.
  if (std::optional<UInt128> Renamed = idWithoutPid(Id)) {
    auto First = RunSources.lower_bound(*Renamed);
    if (First != RunSources.end() && idWithoutPid(First->first) == Renamed &&
        (Id == Renamed || First->first == Renamed))
      Earlier = First;
  }
  if (Earlier == RunSources.end()) {
    RunSources.try_emplace(Id, Path);
    return Error::success();
  }
  return createStringError(
      "the run of " + (Program.empty() ? "this program" : Program) +
      (Pid == 0 ? "" : " with pid " + std::to_string(Pid)) +
      " is already in '" + Earlier->second + "', and would be counted twice");
}

Error Loader::adoptThresholds(const Thresholds &Theirs,
                              const std::string &Path) {
  for (const ThresholdSetting &Setting : thresholdSettings()) {
    double Value = Theirs.*Setting.Member;
    if (Value == Thresholds().*Setting.Member ||
        is_contained(
            map_range(Overrides, std::mem_fn(&ThresholdOverride::Member)),
            Setting.Member))
      continue;
    auto [It, IsNew] = ThresholdSources.try_emplace(Setting.Name, Path);
    if (!IsNew && ClassThresholds.*Setting.Member != Value)
      return createStringError("merged with another --" + Setting.Name +
                               " than '" + It->second +
                               "'; pass that option to choose");
    ClassThresholds.*Setting.Member = Value;
  }
  return Error::success();
}

Error Loader::addMerged(const std::string &Path, Profile P) {
  for (const Run &R : P.Runs)
    if (Error E = claimRun(R.Id, P.string(R.Program), R.Pid, Path))
      return E;
  if (Error E = adoptThresholds(P.ClassThresholds, Path))
    return E;
  if (NumFiles > 1 || !isCanonical(P))
    return Builder.addProfile(std::move(P));
  Finished = std::move(P);
  return Error::success();
}

void Loader::noteDump(UInt128 Id, uint64_t Number, Input In) {
  auto [It, IsNew] = LatestDumps.try_emplace(Id);
  if (!IsNew && Number <= It->second.Number)
    return;
  if (sys::fs::is_regular_file(In.Path))
    In = {.Path = std::move(In.Path), .IsRaw = In.IsRaw};
  It->second = {Number, std::move(In)};
}

/// The dumps of jemalloc and gperftools are ordered only by their file names.
Error Loader::noteHeapDump(Input In) {
  const DumpName Name = DumpName::parse(In.Path);
  const UInt128 Id = runIdOf(*In.heapDump(), Name);
  if (auto It = LatestDumps.find(Id); It != LatestDumps.end()) {
    const std::string &Other = It->second.File.Path;
    if (Name.Number == It->second.Number ||
        Name.Series != DumpName::parse(Other).Series)
      return inFile(
          In.Path,
          createStringError(
              "'" + Other +
              "' is a dump of the same process, which would be counted twice; "
              "name only the later one, or compare them with 'diff'"));
  }
  noteDump(Id, Name.Number, std::move(In));
  return Error::success();
}

Error Loader::addHeapDump(const std::string &Path, const HeapDump &Dump) {
  Expected<Profile> P = symbolizeDump(Dump, DumpName::parse(Path), Symbols,
                                      modificationTime(Path));
  if (!P)
    return reject(Path, inFile(Path, P.takeError()));
  return inFile(Path, addMerged(Path, std::move(*P)));
}

Error Loader::addDump(const Input &In) {
  if (const HeapDump *Dump = In.heapDump())
    return addHeapDump(In.Path, *Dump);
  if (!In.IsRaw)
    return inFile(In.Path, createStringError("it changed while it was read"));
  const RawFile &File = In.Raw;
  if (Error E = claimRun(runIdOf(File.Run), File.string(File.Run.Program),
                         File.Run.Pid, In.Path))
    return inFile(In.Path, std::move(E));
  return inFile(In.Path, Importer.add(File, modificationTime(In.Path)));
}

Error Loader::addFile(Input In) {
  if (In.IsRaw) {
    const UInt128 Id = runIdOf(In.Raw.Run);
    const uint64_t Number = In.Raw.Run.DumpNumber;
    noteDump(Id, Number, std::move(In));
    return Error::success();
  }
  if (In.heapDump())
    return noteHeapDump(std::move(In));
  if (In.Foreign)
    return inFile(
        In.Path, addMerged(In.Path, std::get<Profile>(std::move(*In.Foreign))));
  Expected<Profile> P = decodeMergedFile(In.Buffer->getBuffer());
  if (!P)
    return reject(In.Path, inFile(In.Path, P.takeError()));
  return inFile(In.Path, addMerged(In.Path, std::move(*P)));
}

Error Loader::add(ArrayRef<std::string> Paths) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    Expected<std::vector<std::string>> Listed = listFiles(Path);
    if (Listed)
      append_range(Files, *Listed);
    else if (Error E = reject(Path, Listed.takeError()))
      return E;
  }
  NumFiles = Files.size();
  const auto PeekedRuns = to_vector(map_range(Files, peekAtRun));
  std::map<UInt128, size_t> NumDumps;
  for (const std::optional<raw::Run> &Peeked : PeekedRuns)
    if (Peeked)
      ++NumDumps[runIdOf(*Peeked)];

  std::vector<Input> Inputs;
  for (auto [File, Peeked] : zip_equal(Files, PeekedRuns)) {
    if (Peeked && NumDumps[runIdOf(*Peeked)] == 1)
      noteDump(runIdOf(*Peeked), Peeked->DumpNumber,
               {.Path = std::move(File), .IsRaw = true});
    else
      Inputs.push_back({.Path = std::move(File)});
  }
  return readEach(Inputs, "reading file",
                  [&](Input In) { return addFile(std::move(In)); });
}

Expected<Profile> Loader::finish() {
  if (Error E = ClassThresholds.validate())
    return E;
  std::vector<Input> Dumps;
  Dumps.reserve(LatestDumps.size());
  for (Dump &D : make_second_range(LatestDumps))
    Dumps.push_back(std::move(D.File));
  if (Error E = readEach(Dumps, "symbolizing run",
                         [&](const Input &In) { return addDump(In); }))
    return E;
  if (RunSources.empty())
    return createStringError("none of the inputs could be read");
  Profile P = Finished ? std::move(*Finished) : std::move(Builder).finish();
  P.ClassThresholds = ClassThresholds;
  return P;
}

Expected<Profile> heapprof::loadProfiles(ArrayRef<std::string> Paths,
                                         Symbolizer &Symbols,
                                         ArrayRef<ThresholdOverride> Overrides,
                                         BadInputHandler OnBadInput,
                                         ProgressHandler OnProgress) {
  Loader Inputs(Symbols, Overrides, OnBadInput, OnProgress);
  if (Error E = Inputs.add(Paths))
    return E;
  return Inputs.finish();
}
