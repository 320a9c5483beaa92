//===- BinaryLocator.cpp - Find the files that describe a module ----------===//

#include "profile/symbolize/BinaryLocator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;
using Artifact = Debuginfod::Artifact;

constexpr const char *SystemDir = "/usr/lib/debug";

BinaryLocator::FileList BinaryLocator::debugFileDirs() const {
  FileList Dirs = Paths.BinaryDirs;
  if (!Paths.Sysroot.empty())
    Dirs.push_back(Paths.Sysroot + SystemDir);
  Dirs.emplace_back(SystemDir);
  return Dirs;
}

BinaryLocator::FileList
BinaryLocator::filesByName(const ModuleId &Module) const {
  FileList Files;
  for (const std::string &Dir : Paths.BinaryDirs)
    Files.push_back((Dir + "/" + sys::path::filename(Module.Path)).str());
  Files.push_back(Paths.Sysroot + Module.Path);
  return Files;
}

BinaryLocator::FileList BinaryLocator::filesInBinaryDirs() const {
  FileList Files;
  for (const std::string &Dir : Paths.BinaryDirs) {
    std::error_code EC;
    for (sys::fs::directory_iterator It(Dir, EC), End; !EC && It != End;
         It.increment(EC))
      Files.push_back(It->path());
  }
  sort(Files);
  return Files;
}

BinaryLocator::FileList BinaryLocator::filesByBuildId(StringRef BuildId) const {
  FileList Files;
  const std::string Id = toHex(BuildId, /*LowerCase=*/true);
  if (!Id.empty())
    for (const std::string &Dir : debugFileDirs())
      Files.push_back(Dir + "/.build-id/" + Id.substr(0, 2) + "/" +
                      Id.substr(2) + ".debug");
  return Files;
}

BinaryLocator::FileList
BinaryLocator::filesByDebugLink(const ModuleId &Module,
                                const ElfFile &Binary) const {
  const std::optional<DebugLink> Link = Binary.debugLink();
  if (!Link)
    return {};
  const std::string Beside = sys::path::parent_path(Binary.path()).str();
  FileList Files = {Beside, Beside + "/.debug"};
  append_range(Files, Paths.BinaryDirs);
  for (const std::string &Dir : debugFileDirs())
    Files.push_back(Dir + sys::path::parent_path(Module.Path).str());
  for (std::string &File : Files)
    File += ("/" + Link->FileName).str();
  return Files;
}

BinaryLocator::FileList BinaryLocator::filesBySupplementPath(
    const ModuleId &Module, const ElfFile &Dwarf, StringRef Path) const {
  FileList Files;
  auto Add = [&](StringRef Dir, StringRef Name) {
    SmallString<128> File(Dir);
    sys::path::append(File, Name);
    Files.emplace_back(File);
  };
  // The files under .build-id are often links to where the path starts from.
  SmallString<128> Real;
  if (sys::fs::real_path(Dwarf.path(), Real))
    Real = Dwarf.path();
  const StringRef Beside = sys::path::parent_path(Real);
  if (sys::path::is_absolute(Path)) {
    Add(Paths.Sysroot, Path);
  } else {
    Add(Beside, Path);
    Add(Paths.Sysroot + sys::path::parent_path(Module.Path).str(), Path);
  }
  if (StringRef Rest = Path; Rest.consume_front(SystemDir))
    for (const std::string &Dir : debugFileDirs())
      Add(Dir, Rest);
  Add(Beside, sys::path::filename(Path));
  return Files;
}

std::string BinaryLocator::fetch(Artifact Kind, StringRef BuildId) {
  std::string Path;
  if (Error E = Servers.fetch(Kind, BuildId).moveInto(Path))
    Warn("cannot use the servers in DEBUGINFOD_URLS: " +
         toString(std::move(E)));
  return Path;
}

std::optional<ElfFile> BinaryLocator::download(Artifact Kind,
                                               const ModuleId &Module) {
  const std::string Path = fetch(Kind, Module.BuildId);
  if (Path.empty())
    return std::nullopt;
  return expectedToOptional(ElfFile::open(Path, Module.BuildId));
}

Expected<ElfFile> BinaryLocator::openBinary(const std::string &Path,
                                            const ModuleId &Module) const {
  Expected<ElfFile> File = ElfFile::open(
      Path,
      Module.Inode ? std::nullopt : std::optional<StringRef>(Module.BuildId));
  // The time and the inode of a copy that the user pointed to say nothing.
  if (!File || Path != Module.Path || !Paths.BinaryDirs.empty())
    return File;
  auto Reject = [&](const Twine &Cause) {
    return createFileError(
        Path,
        createStringError(
            Cause +
            " (if it is the same build, name its folder with --binary-dir)"));
  };
  if (Module.ProfileWritten && File->modified() > *Module.ProfileWritten)
    return Reject(Module.Inode
                      ? "it is newer than the profile"
                      : "it has no build ID and is newer than the profile");
  // An overlay file system keeps its own number in the upper bits.
  if (Module.Inode && Lo_32(*Module.Inode) != Lo_32(File->inode()))
    return Reject("it is another file than the one that ran");
  return File;
}

Expected<ElfFile> BinaryLocator::findBinary(const ModuleId &Module) {
  const FileList Named = filesByName(Module);
  FileList Candidates = Named;
  // Only a build ID can show that any other file is the module.
  if (!Module.BuildId.empty()) {
    append_range(Candidates, filesInBinaryDirs());
    Candidates.push_back(Module.Path);
    append_range(Candidates, filesByBuildId(Module.BuildId));
  }
  for (const std::string &Path : Candidates)
    if (std::optional<ElfFile> File =
            expectedToOptional(openBinary(Path, Module)))
      return std::move(*File);
  for (Artifact Kind : {Artifact::DebugInfo, Artifact::Executable})
    if (std::optional<ElfFile> File = download(Kind, Module))
      return std::move(*File);

  auto Existing =
      find_if(Named, [](StringRef Path) { return sys::fs::exists(Path); });
  return openBinary(Existing == Named.end() ? Named.back() : *Existing, Module);
}

static Expected<ElfFile> openDebugFile(const std::string &Path,
                                       const ModuleId &Module,
                                       const ElfFile &Binary) {
  Expected<ElfFile> File = ElfFile::open(Path, Module.BuildId);
  if (!File)
    return File;
  if (!File->hasDwarf())
    return createFileError(Path, createStringError("no debug information"));
  if (const std::optional<DebugLink> Link = Binary.debugLink();
      Module.BuildId.empty() && (!Link || Link->Checksum != File->checksum()))
    return createFileError(
        Path, createStringError("its checksum is not that in the debug link"));
  return File;
}

std::optional<ElfFile> BinaryLocator::findDebugFile(const ModuleId &Module,
                                                    const ElfFile &Binary) {
  FileList Named = filesByBuildId(Module.BuildId);
  append_range(Named, filesByDebugLink(Module, Binary));
  FileList Candidates = Named;
  if (!Module.BuildId.empty()) {
    append_range(Candidates, filesInBinaryDirs());
    Candidates.push_back(Module.Path);
  }
  for (const std::string &Path : Candidates)
    if (std::optional<ElfFile> File =
            expectedToOptional(openDebugFile(Path, Module, Binary)))
      return File;
  if (std::optional<ElfFile> File = download(Artifact::DebugInfo, Module))
    return File;

  for (const std::string &Path : Named)
    if (Path != Binary.path() && sys::fs::exists(Path))
      if (Error E = openDebugFile(Path, Module, Binary).takeError())
        Warn(toString(std::move(E)) + "; this debug file is not used");
  return std::nullopt;
}

Expected<ElfFile> BinaryLocator::findSupplement(const ModuleId &Module,
                                                const ElfFile &Dwarf,
                                                const SupplementLink &Link) {
  if (Link.Id.empty())
    return createStringError("the link to it has no ID");
  auto Open = [&](const std::string &Path) -> Expected<ElfFile> {
    Expected<ElfFile> File = ElfFile::open(Path, std::nullopt);
    if (File && File->supplementId() != Link.Id)
      return createFileError(Path, createStringError("it is another build's"));
    return File;
  };
  FileList Candidates = filesBySupplementPath(Module, Dwarf, Link.Path);
  append_range(Candidates, filesByBuildId(Link.Id));
  append_range(Candidates, filesInBinaryDirs());
  for (const std::string &Path : Candidates)
    if (std::optional<ElfFile> File = expectedToOptional(Open(Path)))
      return std::move(*File);
  const std::string Fetched = fetch(Artifact::DebugInfo, Link.Id);
  return Open(Fetched.empty() ? Candidates.front() : Fetched);
}
