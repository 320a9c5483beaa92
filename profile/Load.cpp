//===- Load.cpp - Read and merge any inputs -------------------------------===//
//
// Raw files are read twice: first to find each run's latest dump, then to add
// that one. So only one file is in memory at a time.
//
//===----------------------------------------------------------------------===//

#include "profile/Load.h"
#include "profile/InputFile.h"
#include "profile/MergedFile.h"
#include "profile/ProfileBuilder.h"
#include "profile/RawImporter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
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

class Loader {
public:
  Loader(Symbolizer &Symbols, ArrayRef<ThresholdOverride> Overrides,
         BadInputHandler OnBadInput, ProgressHandler OnProgress)
      : Importer(Builder, Symbols), Overrides(Overrides),
        OnBadInput(OnBadInput), OnProgress(OnProgress) {
    for (const ThresholdOverride &Override : Overrides)
      Limits.*Override.Member = Override.Value;
  }

  /// Takes files and folders.
  Error add(ArrayRef<std::string> Paths);
  Expected<Profile> finish();

private:
  struct Dump {
    std::string Path;
    uint64_t Number = 0;
    /// The content of a pipe, which cannot be read again.
    std::unique_ptr<MemoryBuffer> Buffer;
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

  Error addFile(const std::string &Path);
  Error addMerged(const std::string &Path, Profile P);
  Error noteDump(const std::string &Path, std::unique_ptr<MemoryBuffer> Buffer);
  Error addDump(Dump D);
  Error claimRun(UInt128 Id, StringRef Program, uint32_t Pid,
                 const std::string &Path);
  Error adoptThresholds(const Thresholds &Theirs, const std::string &Path);

  ProfileBuilder Builder;
  RawImporter Importer;
  ArrayRef<ThresholdOverride> Overrides;
  BadInputHandler OnBadInput;
  ProgressHandler OnProgress;
  Thresholds Limits;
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
  return Builder.addProfile(std::move(P));
}

Error Loader::noteDump(const std::string &Path,
                       std::unique_ptr<MemoryBuffer> Buffer) {
  Expected<RawFile> File = RawFile::parse(Buffer->getBuffer());
  if (!File)
    return reject(Path, inFile(Path, File.takeError()));
  auto [It, IsNew] = LatestDumps.try_emplace(File->runId());
  if (IsNew || File->Run.DumpNumber > It->second.Number)
    It->second = {Path, File->Run.DumpNumber,
                  sys::fs::is_regular_file(Path) ? nullptr : std::move(Buffer)};
  return Error::success();
}

Error Loader::addDump(Dump D) {
  if (!D.Buffer)
    if (Error E = readInputFile(D.Path).moveInto(D.Buffer))
      return reject(D.Path, std::move(E));
  Expected<RawFile> File = RawFile::parse(D.Buffer->getBuffer());
  if (!File)
    return reject(D.Path, inFile(D.Path, File.takeError()));
  if (Error E = claimRun(File->runId(), File->string(File->Run.Program),
                         File->Run.Pid, D.Path))
    return inFile(D.Path, std::move(E));
  return inFile(D.Path, Importer.add(*File, modificationTime(D.Path)));
}

Error Loader::addFile(const std::string &Path) {
  std::unique_ptr<MemoryBuffer> Buffer;
  if (Error E = readInputFile(Path).moveInto(Buffer))
    return reject(Path, std::move(E));
  if (identifyFormat(Buffer->getBuffer()) == FileFormat::Raw)
    return noteDump(Path, std::move(Buffer));
  Expected<Profile> P = decodeMergedFile(Buffer->getBuffer());
  if (!P)
    return reject(Path, inFile(Path, P.takeError()));
  return inFile(Path, addMerged(Path, std::move(*P)));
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
  for (auto [Index, File] : enumerate(Files)) {
    report("reading file", Index + 1, Files.size());
    if (Error E = addFile(File))
      return E;
  }
  return Error::success();
}

Expected<Profile> Loader::finish() {
  if (Error E = Limits.validate())
    return E;
  for (auto [Index, D] : enumerate(make_second_range(LatestDumps))) {
    report("symbolizing run", Index + 1, LatestDumps.size());
    if (Error E = addDump(std::move(D)))
      return E;
  }
  if (RunSources.empty())
    return createStringError("none of the inputs could be read");
  Profile P = std::move(Builder).finish();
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
