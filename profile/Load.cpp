//===- Load.cpp - Read and merge any inputs -------------------------------===//
//
// Raw files are read twice: first to find each run's latest dump, then to add
// that one. So only a few files are in memory at a time: other threads read and
// check the next ones while one is added.
//
//===----------------------------------------------------------------------===//

#include "profile/Load.h"
#include "profile/InputFile.h"
#include "profile/MergedFile.h"
#include "profile/ProfileBuilder.h"
#include "profile/RawImporter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <deque>
#include <future>
#include <map>

using namespace llvm;
using namespace heapprof;

/// A folder may hold anything, such as the program itself. A file that is named
/// like a profile counts whatever it holds, so that damage is never passed
/// over.
static bool isProfileInFolder(StringRef Path) {
  if (Path.ends_with(".tmp") || !sys::fs::is_regular_file(Path))
    return false;
  return Path.ends_with(".heapraw") || Path.ends_with(".heapdata") ||
         looksLikeProfile(Path);
}

static Expected<std::vector<std::string>> listFiles(const std::string &Path) {
  if (!sys::fs::is_directory(Path))
    return std::vector{Path};
  std::vector<std::string> Files;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Path, EC), End; !EC && It != End;
       It.increment(EC))
    if (isProfileInFolder(It->path()))
      Files.push_back(It->path());
  if (EC)
    return createFileError(Path, EC);
  if (Files.empty())
    return createFileError(Path,
                           createStringError("no profiles in this folder"));
  sort(Files);
  return Files;
}

static std::optional<sys::TimePoint<>> modificationTime(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !is_regular_file(Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

static Error inFile(StringRef Path, Error E) {
  return E ? createFileError(Path, std::move(E)) : Error::success();
}

namespace {

struct Input {
  std::string Path;
  /// Null until it is read. That of a pipe cannot be read again.
  std::unique_ptr<MemoryBuffer> Buffer = nullptr;
  bool IsRaw = false;
  /// Set once a raw file is read.
  RawFile Raw = {};

  Error read() {
    if (!Buffer)
      if (Error E = readInputFile(Path).moveInto(Buffer))
        return E;
    IsRaw |= identifyFormat(Buffer->getBuffer()) == FileFormat::Raw;
    if (!IsRaw)
      return Error::success();
    return inFile(Path, RawFile::parse(Buffer->getBuffer()).moveInto(Raw));
  }
};

class Loader {
public:
  Loader(Symbolizer &Symbols, ArrayRef<ThresholdOverride> Overrides,
         BadInputHandler OnBadInput, ProgressHandler OnProgress)
      : Importer(Builder, Symbols), Overrides(Overrides),
        OnBadInput(OnBadInput), OnProgress(OnProgress) {
    for (const ThresholdOverride &Override : Overrides)
      Limits.*Override.Member = Override.Value;
  }

  /// Takes all files and folders at once.
  Error add(ArrayRef<std::string> Paths);
  Expected<Profile> finish();

private:
  struct Dump {
    uint64_t Number = 0;
    Input File;
  };

  /// For an input that has left no trace yet, unlike one that is at odds with
  /// the others.
  Error reject(StringRef Path, Error E) const {
    return OnBadInput ? OnBadInput(Path, std::move(E)) : std::move(E);
  }

  void report(StringRef Activity, size_t Done, size_t Total) const {
    if (OnProgress)
      OnProgress(Activity, Done, Total);
  }

  /// Reads the \p Inputs, and gives those that can be read to \p Add in order.
  Error readEach(MutableArrayRef<Input> Inputs, StringRef Activity,
                 function_ref<Error(Input)> Add);
  Error addFile(Input In);
  Error addMerged(const std::string &Path, Profile P);
  void noteDump(Input In);
  Error addDump(const Input &In);
  Error claimRun(UInt128 Id, StringRef Program, uint32_t Pid,
                 const std::string &Path);
  Error adoptThresholds(const Thresholds &Theirs, const std::string &Path);

  ProfileBuilder Builder;
  RawImporter Importer;
  ArrayRef<ThresholdOverride> Overrides;
  BadInputHandler OnBadInput;
  ProgressHandler OnProgress;
  Thresholds Limits;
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
  auto [It, IsNew] = RunSources.try_emplace(Id, Path);
  if (IsNew)
    return Error::success();
  return createStringError("the run of " + Program + " with pid " + Twine(Pid) +
                           " is already in '" + It->second +
                           "', and would be counted twice");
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
    if (!IsNew && Limits.*Setting.Member != Value)
      return createStringError("merged with another --" + Setting.Name +
                               " than '" + It->second +
                               "'; pass that option to choose");
    Limits.*Setting.Member = Value;
  }
  return Error::success();
}

Error Loader::addMerged(const std::string &Path, Profile P) {
  for (const Run &R : P.Runs)
    if (Error E = claimRun(R.Id, P.string(R.Program), R.Pid, Path))
      return E;
  if (Error E = adoptThresholds(P.Limits, Path))
    return E;
  if (NumFiles > 1 || !isCanonical(P))
    return Builder.addProfile(std::move(P));
  Finished = std::move(P);
  return Error::success();
}

Error Loader::readEach(MutableArrayRef<Input> Inputs, StringRef Activity,
                       function_ref<Error(Input)> Add) {
  constexpr size_t MostAhead = 3;
  std::deque<std::future<Error>> Reads;
  scope_exit Drain([&] {
    for (std::future<Error> &Read : Reads)
      if (Read.wait_for(std::chrono::seconds(0)) !=
          std::future_status::deferred)
        consumeError(Read.get());
  });
  for (auto [Index, In] : enumerate(Inputs)) {
    report(Activity, Index + 1, Inputs.size());
    for (Input &Next :
         Inputs.drop_front(Index).take_front(MostAhead).drop_front(
             Reads.size())) {
      // A pipe waits for its turn, as it might never end.
      std::launch Policy = std::launch::deferred;
      if (Inputs.size() > 1 && sys::fs::is_regular_file(Next.Path))
        Policy |= std::launch::async;
      Reads.push_back(std::async(Policy, &Input::read, &Next));
    }
    Error Unread = Reads.front().get();
    Reads.pop_front();
    Input Current = std::move(In);
    if (Error E = Unread ? reject(Current.Path, std::move(Unread))
                         : Add(std::move(Current)))
      return E;
  }
  return Error::success();
}

void Loader::noteDump(Input In) {
  const uint64_t Number = In.Raw.Run.DumpNumber;
  auto [It, IsNew] = LatestDumps.try_emplace(In.Raw.runId());
  if (!IsNew && Number <= It->second.Number)
    return;
  if (sys::fs::is_regular_file(In.Path))
    In.Buffer.reset();
  It->second = {Number,
                {.Path = std::move(In.Path),
                 .Buffer = std::move(In.Buffer),
                 .IsRaw = true}};
}

Error Loader::addDump(const Input &In) {
  const RawFile &File = In.Raw;
  if (Error E = claimRun(File.runId(), File.string(File.Run.Program),
                         File.Run.Pid, In.Path))
    return inFile(In.Path, std::move(E));
  return inFile(In.Path, Importer.add(File, modificationTime(In.Path)));
}

Error Loader::addFile(Input In) {
  if (In.IsRaw) {
    noteDump(std::move(In));
    return Error::success();
  }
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
  std::vector<Input> Inputs(NumFiles);
  for (auto [In, File] : zip_equal(Inputs, Files))
    In.Path = std::move(File);
  return readEach(Inputs, "reading file",
                  [&](Input In) { return addFile(std::move(In)); });
}

Expected<Profile> Loader::finish() {
  if (Error E = Limits.validate())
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
  P.Limits = Limits;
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
