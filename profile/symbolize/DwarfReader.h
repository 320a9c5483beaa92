//===- DwarfReader.h - Inline chains from a module's DWARF ------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H
#define HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H

#include "profile/symbolize/ElfFile.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class DWARFContext;
class DWARFUnit;
} // namespace llvm

namespace heapprof {

class DwarfReader {
public:
  /// \p Dwarf is \p Binary or its debug file, and must outlive the reader.
  DwarfReader(const ElfFile &Binary, const ElfFile &Dwarf,
              const ModuleId &Module, const SearchPaths &Paths,
              WarningHandler Warn);
  DwarfReader(const DwarfReader &) = delete;
  ~DwarfReader();

  /// Returns the frames innermost first, or none unless all of them are known.
  std::vector<SourceFrame> inlineChain(uint64_t Address);

private:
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
  llvm::DenseMap<llvm::DWARFUnit *, bool> UsableUnits;
  bool ReportedDamage = false;
  bool ReportedSplitPart = false;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_DWARFREADER_H
