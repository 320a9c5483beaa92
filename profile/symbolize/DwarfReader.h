//===- DwarfReader.h - Inline chains from a module's DWARF ------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H
#define HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H

#include "profile/symbolize/ElfFile.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class DWARFContext;
class DWARFDie;
class DWARFFormValue;
class DWARFUnit;
} // namespace llvm

namespace heapprof {

class DwarfReader {
public:
  /// \p Dwarf is \p Binary or its debug file, and \p Supplement is null unless
  /// it links to one. Both must outlive the reader.
  DwarfReader(const ElfFile &Binary, const ElfFile &Dwarf,
              const ElfFile *Supplement, const ModuleId &Module,
              const SearchPaths &Paths, WarningHandler Warn);
  DwarfReader(const DwarfReader &) = delete;
  ~DwarfReader();

  /// Returns the frames innermost first, or none unless all of them are known.
  std::vector<SourceFrame> inlineChain(uint64_t Address);

  /// Counts the \p Names that the unit with \p Address defines as functions at
  /// its top level, with or without code.
  size_t countDefinitions(uint64_t Address,
                          llvm::ArrayRef<llvm::StringRef> Names);

  /// Whether the line tables give \p Address to several functions. The first
  /// call reads all of them.
  bool hasSeveralLines(uint64_t Address);

private:
  std::unique_ptr<llvm::DWARFContext> load(const ElfFile &File,
                                           const std::string &Package);

  // These stand in for LLVM's own, which cannot reach a supplementary file.
  llvm::StringRef string(const std::optional<llvm::DWARFFormValue> &V) const;
  std::optional<llvm::DWARFFormValue>
  findInherited(llvm::DWARFDie Die,
                llvm::ArrayRef<llvm::dwarf::Attribute> Attributes) const;
  llvm::StringRef functionName(llvm::DWARFDie Die) const;
  llvm::StringRef compilationDir(llvm::DWARFUnit &Unit) const;

  std::string splitPartPath(llvm::DWARFUnit &Unit) const;
  std::string findInFolders(const llvm::Twine &FileName) const;
  /// Loads the part of \p Unit, if any, that is in a .dwo or .dwp file.
  llvm::Error loadSplitPart(llvm::DWARFUnit &Unit) const;
  bool hasInlineRecords(llvm::DWARFUnit &Unit);

  WarningHandler Warn;
  std::string Sysroot;
  /// Where .dwo and .dwp files may have been moved to.
  std::vector<std::string> Folders;
  /// The binary's modification time. It was linked no later than this.
  llvm::sys::TimePoint<> Linked;
  /// Null if the DWARF cannot be read.
  std::unique_ptr<llvm::DWARFContext> Context;
  /// Null if there is no supplementary file.
  std::unique_ptr<llvm::DWARFContext> Shared;
  std::optional<llvm::AddressRanges> OverlappingLines;
  llvm::DenseMap<llvm::DWARFUnit *, bool> UsableUnits;
  bool ReportedDamage = false;
  bool ReportedSplitPart = false;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H
