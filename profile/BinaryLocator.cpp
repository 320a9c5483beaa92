//===- BinaryLocator.cpp - Find the binary that a run used ----------------===//

#include "profile/BinaryLocator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;

std::vector<std::string> heapprof::debugFileDirs(const SearchPaths &Paths) {
  constexpr const char *SystemDir = "/usr/lib/debug";
  std::vector<std::string> Dirs = Paths.BinaryDirs;
  if (!Paths.Sysroot.empty())
    Dirs.push_back(Paths.Sysroot + SystemDir);
  Dirs.emplace_back(SystemDir);
  return Dirs;
}

static std::string describeBuildId(StringRef Id) {
  return Id.empty() ? "none" : toHex(Id, /*LowerCase=*/true);
}

static Error checkBinary(const std::string &Path, StringRef BuildId) {
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Path, Status))
    return createFileError(Path, EC);
  if (!is_regular_file(Status))
    return createFileError(Path, createStringError("not a regular file"));
  auto Binary = object::ObjectFile::createObjectFile(Path);
  if (!Binary)
    return createFileError(Path, Binary.takeError());
  StringRef Found = toStringRef(object::getBuildID(Binary->getBinary()));
  if (Found == BuildId)
    return Error::success();
  return createFileError(
      Path, createStringError("rebuilt since the run: its build ID is " +
                              describeBuildId(Found) + ", not " +
                              describeBuildId(BuildId)));
}

/// The places where a file of the module's own name may be.
static std::vector<std::string> namesakes(const ModuleId &Module,
                                          const SearchPaths &Paths) {
  std::vector<std::string> Files;
  Files.reserve(Paths.BinaryDirs.size() + 1);
  for (const std::string &Dir : Paths.BinaryDirs)
    Files.push_back((Dir + "/" + sys::path::filename(Module.Path)).str());
  Files.push_back(Paths.Sysroot + Module.Path);
  return Files;
}

/// Files that only a matching build ID can show to be the module.
static std::vector<std::string> otherCandidates(const ModuleId &Module,
                                                const SearchPaths &Paths) {
  std::vector<std::string> Files;
  for (const std::string &Dir : Paths.BinaryDirs) {
    std::error_code EC;
    for (sys::fs::directory_iterator It(Dir, EC), End; !EC && It != End;
         It.increment(EC))
      Files.push_back(It->path());
  }
  sort(Files);
  Files.push_back(Module.Path);
  if (Module.BuildId.size() > 1)
    if (auto DebugFile = object::BuildIDFetcher(debugFileDirs(Paths))
                             .fetch(arrayRefFromStringRef(Module.BuildId)))
      Files.push_back(*DebugFile);
  return Files;
}

Expected<std::string> heapprof::locateBinary(const ModuleId &Module,
                                             const SearchPaths &Paths) {
  auto Matches = [&](const std::string &Path) {
    return !errorToBool(checkBinary(Path, Module.BuildId));
  };
  std::vector<std::string> Named = namesakes(Module, Paths);
  if (auto It = find_if(Named, Matches); It != Named.end())
    return *It;
  if (!Module.BuildId.empty())
    for (const std::string &Path : otherCandidates(Module, Paths))
      if (Matches(Path))
        return Path;

  auto Existing =
      find_if(Named, [](StringRef Path) { return sys::fs::exists(Path); });
  const std::string &Likeliest =
      Existing == Named.end() ? Named.back() : *Existing;
  if (Error E = checkBinary(Likeliest, Module.BuildId))
    return E;
  return Likeliest;
}
