//===- DwarfReader.cpp - Inline chains from a module's DWARF --------------===//
//
// With split DWARF, the line table stays in the binary while the record of what
// was inlined goes to another file. The line table alone would put an inlined
// function's line under its caller's name, so it is used only with that record.
//
// dwz moves the strings and declarations that several files share to a
// supplementary file. LLVM parses the forms that refer to it, but does not
// follow them, so names are looked up here. elfutils' libdw follows them, but
// the version in Debian 12 reads no .dwp files and no zstd.
//
//===----------------------------------------------------------------------===//

#include "profile/symbolize/DwarfReader.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <compare>
#include <utility>

using namespace llvm;
using namespace heapprof;

DwarfReader::DwarfReader(const ElfFile &Binary, const ElfFile &Dwarf,
                         const ElfFile *Supplement, const ModuleId &Module,
                         const SearchPaths &Paths, WarningHandler Warn)
    : Warn(std::move(Warn)), Sysroot(Paths.Sysroot), Folders(Paths.BinaryDirs),
      Linked(Binary.modified()) {
  for (const ElfFile *File : {&Binary, &Dwarf})
    Folders.emplace_back(sys::path::parent_path(File->path()));
  Folders.push_back(Sysroot + sys::path::parent_path(Module.Path).str());

  std::string Package;
  for (StringRef Path : {Binary.path(), Dwarf.path(), StringRef(Module.Path)})
    if (Package.empty())
      Package = findInFolders(sys::path::filename(Path) + ".dwp");

  Context = load(Dwarf, Package);
  if (Supplement)
    Shared = load(*Supplement, /*Package=*/"");
  // A whole section is lost, such as one that does not decompress.
  if (ReportedDamage)
    Context.reset();
}

DwarfReader::~DwarfReader() = default;

std::unique_ptr<DWARFContext> DwarfReader::load(const ElfFile &File,
                                                const std::string &Package) {
  auto ReportDamage = [this, Path = File.path().str()](Error E) {
    const std::string Cause = toString(std::move(E));
    if (!std::exchange(ReportedDamage, true))
      Warn("'" + Path + "': damaged debug information: " + Cause);
  };
  return DWARFContext::create(
      File.object(), DWARFContext::ProcessDebugRelocations::Ignore,
      /*L=*/nullptr, Package, ReportDamage, ReportDamage);
}

StringRef DwarfReader::string(const std::optional<DWARFFormValue> &V) const {
  if (!V || (V->getForm() != dwarf::DW_FORM_GNU_strp_alt &&
             V->getForm() != dwarf::DW_FORM_strp_sup))
    return dwarf::toStringRef(V);
  uint64_t Offset = V->getRawUValue();
  return Shared ? Shared->getStringExtractor().getCStrRef(&Offset) : "";
}

/// Looks in \p Die, and then in the entries that it is an instance or the
/// definition of.
std::optional<DWARFFormValue>
DwarfReader::findInherited(DWARFDie Die,
                           ArrayRef<dwarf::Attribute> Attributes) const {
  // Real chains have a few links, and damaged ones may be circles.
  constexpr unsigned MaxLinks = 16;
  for (unsigned Links = 0; Die && Links < MaxLinks; ++Links) {
    if (std::optional<DWARFFormValue> Value = Die.find(Attributes))
      return Value;
    const std::optional<DWARFFormValue> Link =
        Die.find({dwarf::DW_AT_abstract_origin, dwarf::DW_AT_specification});
    if (!Link)
      break;
    if (is_contained({dwarf::DW_FORM_GNU_ref_alt, dwarf::DW_FORM_ref_sup4,
                      dwarf::DW_FORM_ref_sup8},
                     Link->getForm()))
      Die = Shared ? Shared->getDIEForOffset(Link->getRawUValue()) : DWARFDie();
    else
      Die = Die.getAttributeValueAsReferencedDie(*Link);
  }
  return std::nullopt;
}

StringRef DwarfReader::functionName(DWARFDie Die) const {
  const StringRef Name = string(findInherited(
      Die, {dwarf::DW_AT_MIPS_linkage_name, dwarf::DW_AT_linkage_name}));
  return Name.empty() ? string(findInherited(Die, dwarf::DW_AT_name)) : Name;
}

StringRef DwarfReader::compilationDir(DWARFUnit &Unit) const {
  return string(Unit.getUnitDIE().find(dwarf::DW_AT_comp_dir));
}

std::string DwarfReader::findInFolders(const Twine &FileName) const {
  for (const std::string &Folder : Folders)
    if (std::string Path = (Folder + "/" + FileName).str();
        sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

/// Where the compiler wrote the split part of \p Unit. Empty if there is none.
std::string DwarfReader::splitPartPath(DWARFUnit &Unit) const {
  const StringRef Name = string(Unit.getUnitDIE().find(
      {dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}));
  SmallString<128> Path;
  if (!Name.empty() && sys::path::is_relative(Name))
    Path = compilationDir(Unit);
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

std::vector<SourceFrame> DwarfReader::inlineChain(uint64_t Address) {
  DWARFUnit *Unit =
      Context ? Context->getCompileUnitForCodeAddress(Address) : nullptr;
  if (!Unit || !hasInlineRecords(*Unit))
    return {};
  const DWARFDebugLine::LineTable *Lines = Context->getLineTableForUnit(Unit);
  auto Place = [&](uint64_t FileIndex, uint32_t Line, uint32_t Column) {
    std::string Name;
    if (Lines)
      Lines->getFileNameByIndex(
          FileIndex, compilationDir(*Unit),
          DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, Name);
    SmallString<128> File(Name);
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    return SourceFrame{.Function = {},
                       .File = std::string(File),
                       .Line = Line,
                       .Column = Column};
  };

  // The line table places the innermost frame, and each inlined call the next.
  std::vector<SourceFrame> Frames(1);
  if (Lines)
    if (const uint32_t Index = Lines->lookupAddress({Address});
        Index != Lines->UnknownRowIndex) {
      const DWARFDebugLine::Row &Row = Lines->Rows[Index];
      Frames.front() = Place(Row.File, Row.Line, Row.Column);
    }
  SmallVector<DWARFDie, 4> Chain;
  Unit->getInlinedChainForAddress(Address, Chain);
  for (const DWARFDie &Die : Chain) {
    // GNU ld leaves the DWARF of discarded functions at address 0, from where a
    // large one reaches over real code.
    if (dwarf::toAddress(Die.find(dwarf::DW_AT_low_pc)) == 0)
      return {};
    Frames.back().Function = functionName(Die);
    Frames.back().FunctionLine =
        dwarf::toUnsigned(findInherited(Die, dwarf::DW_AT_decl_line), 0);
    if (Die == Chain.back())
      break;
    auto Call = [&](dwarf::Attribute Part) {
      return static_cast<uint32_t>(dwarf::toUnsigned(Die.find(Part), 0));
    };
    Frames.push_back(Place(Call(dwarf::DW_AT_call_file),
                           Call(dwarf::DW_AT_call_line),
                           Call(dwarf::DW_AT_call_column)));
  }
  if (Frames.size() == 1 && Frames.front().File.empty())
    Frames.clear();
  return Frames;
}

size_t DwarfReader::countDefinitions(uint64_t Address,
                                     ArrayRef<StringRef> Names) {
  DWARFUnit *Unit =
      Context ? Context->getCompileUnitForCodeAddress(Address) : nullptr;
  if (!Unit || !hasInlineRecords(*Unit))
    return 0;
  StringSet<> Defined;
  for (const DWARFDie Die :
       Unit->getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false).children())
    if (Die.isSubprogramDIE() && !Die.find(dwarf::DW_AT_declaration))
      if (const StringRef Name = functionName(Die); is_contained(Names, Name))
        Defined.insert(Name);
  return Defined.size();
}

namespace {
/// A run of code in a line table.
struct LineSequence {
  uint64_t Begin;
  uint64_t End;
  /// This is a hash of the file name and the line at which the run starts.
  size_t Origin;
  /// This is the offset of its line table.
  uint64_t Table;

  std::strong_ordering operator<=>(const LineSequence &) const = default;
};
} // namespace

static size_t originOf(const DWARFDebugLine::LineTable &Lines,
                       const DWARFDebugLine::Sequence &Sequence) {
  const DWARFDebugLine::Row &Row = Lines.Rows[Sequence.FirstRowIndex];
  std::string File;
  Lines.getFileNameByIndex(Row.File, /*CompDir=*/"",
                           DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly,
                           File);
  return hash_combine(File, Row.Line);
}

static AddressRanges findOverlappingLines(DWARFContext &Context) {
  std::vector<LineSequence> Sequences;
  // Units can share a table, as the partial units of dwz do.
  DenseSet<uint64_t> SeenTables;
  for (const std::unique_ptr<DWARFUnit> &Unit : Context.compile_units()) {
    const std::optional<uint64_t> Table =
        dwarf::toSectionOffset(Unit->getUnitDIE().find(dwarf::DW_AT_stmt_list));
    if (!Table ||
        *Table >= Context.getDWARFObj().getLineSection().Data.size() ||
        !SeenTables.insert(*Table).second)
      continue;
    if (const auto *Lines = Context.getLineTableForUnit(Unit.get()))
      for (const DWARFDebugLine::Sequence &Sequence : Lines->Sequences)
        // The lines of discarded code start at address 0.
        if (Sequence.LowPC != 0)
          Sequences.push_back({Sequence.LowPC, Sequence.HighPC,
                               originOf(*Lines, Sequence), *Table});
    Context.clearLineTableForUnit(Unit.get());
  }
  sort(Sequences);

  // Each unit that uses an inline function may describe the one copy of it. Two
  // runs of one unit are two functions, even if one template made both.
  AddressRanges Overlaps;
  for (size_t I = 1; I < Sequences.size(); ++I) {
    const LineSequence &A = Sequences[I - 1];
    const LineSequence &B = Sequences[I];
    if (A.Begin == B.Begin && A.End == B.End &&
        (A.Origin != B.Origin || A.Table == B.Table))
      Overlaps.insert({A.Begin, A.End});
  }
  return Overlaps;
}

bool DwarfReader::hasSeveralLines(uint64_t Address) {
  if (!OverlappingLines)
    OverlappingLines =
        Context ? findOverlappingLines(*Context) : AddressRanges();
  return OverlappingLines->contains(Address);
}
