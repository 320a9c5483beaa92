//===- DwarfReader.cpp - Inline chains from a module's DWARF --------------===//
//
// With split DWARF, the line table stays in the binary while the record of what
// was inlined goes to another file. The line table alone would put an inlined
// function's line under its caller's name, so it is used only with that record.
//
//===----------------------------------------------------------------------===//

#include "profile/symbolize/DwarfReader.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;

DwarfReader::DwarfReader(const ElfFile &Binary, const ElfFile &Dwarf,
                         const ModuleId &Module, const SearchPaths &Paths,
                         WarningHandler Warn)
    : Warn(std::move(Warn)), Sysroot(Paths.Sysroot), Folders(Paths.BinaryDirs),
      Linked(Binary.modified()) {
  for (const ElfFile *File : {&Binary, &Dwarf})
    Folders.emplace_back(sys::path::parent_path(File->path()));
  Folders.push_back(Sysroot + sys::path::parent_path(Module.Path).str());

  std::string Package;
  for (StringRef Path : {Binary.path(), Dwarf.path(), StringRef(Module.Path)})
    if (Package.empty())
      Package = findInFolders(sys::path::filename(Path) + ".dwp");

  auto ReportDamage = [this, Path = Dwarf.path().str()](Error E) {
    const std::string Cause = toString(std::move(E));
    if (!std::exchange(ReportedDamage, true))
      this->Warn("'" + Path + "': damaged debug information: " + Cause);
  };
  Context = DWARFContext::create(
      Dwarf.object(), DWARFContext::ProcessDebugRelocations::Ignore,
      /*L=*/nullptr, Package, ReportDamage, ReportDamage);
  // A whole section is lost, such as one that does not decompress.
  if (ReportedDamage)
    Context.reset();
}

DwarfReader::~DwarfReader() = default;

std::string DwarfReader::findInFolders(const Twine &FileName) const {
  for (const std::string &Folder : Folders)
    if (std::string Path = (Folder + "/" + FileName).str();
        sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

/// Where the compiler wrote the split part of \p Unit. Empty if there is none.
static std::string splitPartPath(DWARFUnit &Unit) {
  const StringRef Name = dwarf::toStringRef(Unit.getUnitDIE().find(
      {dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}));
  SmallString<128> Path;
  if (!Name.empty() && sys::path::is_relative(Name))
    Path = StringRef(Unit.getCompilationDir());
  sys::path::append(Path, Name);
  return std::string(Path);
}

Error DwarfReader::loadSplitPart(DWARFUnit &Unit) const {
  const std::string Written = splitPartPath(Unit);
  if (Written.empty())
    return Error::success();
  auto LoadFrom = [&](const std::string &Moved) {
    return Unit.getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/true, Moved)
        .getDwarfUnit();
  };
  DWARFUnit *Part = LoadFrom(findInFolders(sys::path::filename(Written)));
  if (!Part->isDWOUnit() && !Sysroot.empty())
    Part = LoadFrom(Sysroot + Written);
  if (!Part->isDWOUnit())
    return createFileError(
        Written, createStringError("this split DWARF is missing or from "
                                   "another build, and no .dwp file has it"));

  // LLVM has compared the unit's ID, but that ignores line numbers.
  sys::fs::file_status Status;
  if (Part->getContext().getDWARFObj().getFileName() == Written &&
      !sys::fs::status(Written, Status) &&
      Status.getLastModificationTime() > Linked)
    return createFileError(
        Written,
        createStringError("this split DWARF is newer than its binary"));
  return Error::success();
}

bool DwarfReader::hasInlineRecords(DWARFUnit &Unit) {
  auto [It, IsNew] = UsableUnits.try_emplace(&Unit, true);
  if (IsNew)
    if (Error E = loadSplitPart(Unit)) {
      It->second = false;
      const std::string Cause = toString(std::move(E));
      if (!std::exchange(ReportedSplitPart, true))
        Warn(Cause +
             "; frames in it and in others like it are shown as offsets");
    }
  return It->second;
}

static std::string knownOrEmpty(const std::string &Name) {
  return Name == DILineInfo::BadString ? std::string() : Name;
}

std::vector<SourceFrame> DwarfReader::inlineChain(uint64_t Address) {
  DWARFUnit *Unit =
      Context ? Context->getCompileUnitForCodeAddress(Address) : nullptr;
  if (!Unit || !hasInlineRecords(*Unit))
    return {};
  DIInliningInfo Chain = Context->getInliningInfoForAddress(
      {Address}, {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                  DINameKind::LinkageName});
  std::vector<SourceFrame> Frames;
  for (uint32_t I = 0; I < Chain.getNumberOfFrames(); ++I) {
    const DILineInfo &Info = Chain.getFrame(I);
    // GNU ld leaves the DWARF of discarded functions at address 0, from where a
    // large one reaches over real code.
    if (Info.StartAddress == 0)
      return {};
    SmallString<128> File(knownOrEmpty(Info.FileName));
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    Frames.push_back({.Function = knownOrEmpty(Info.FunctionName),
                      .File = std::string(File),
                      .Line = Info.Line,
                      .Column = Info.Column,
                      .FunctionLine = Info.StartLine});
  }
  if (Frames.size() == 1 && Frames.front().File.empty())
    Frames.clear();
  return Frames;
}
