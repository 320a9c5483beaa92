//===- BinaryLocator.h - Find the files that describe a module --*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_BINARYLOCATOR_H
#define HEAPPROF_PROFILE_SYMBOLIZE_BINARYLOCATOR_H

#include "profile/symbolize/Debuginfod.h"
#include "profile/symbolize/ElfFile.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

class BinaryLocator {
public:
  BinaryLocator(SearchPaths Paths, WarningHandler Warn)
      : Paths(std::move(Paths)), Warn(std::move(Warn)) {}

  /// Finds the binary or, failing that, its separate debug file. An error says
  /// what is wrong with the likeliest file.
  llvm::Expected<ElfFile> findBinary(const ModuleId &Module);

  /// Finds the DWARF that \p Binary lacks. It warns if the only debug files
  /// there are belong to another build.
  std::optional<ElfFile> findDebugFile(const ModuleId &Module,
                                       const ElfFile &Binary);

  /// Finds the file that \p Link names in \p Dwarf. An error says what is wrong
  /// with the likeliest file.
  llvm::Expected<ElfFile> findSupplement(const ModuleId &Module,
                                         const ElfFile &Dwarf,
                                         const SupplementLink &Link);

  const SearchPaths &paths() const { return Paths; }

private:
  using FileList = std::vector<std::string>;

  llvm::Expected<ElfFile> openBinary(const std::string &Path,
                                     const ModuleId &Module) const;
  /// Returns the path of a file from debuginfod, or an empty one.
  std::string fetch(Debuginfod::Artifact Kind, llvm::StringRef BuildId);
  std::optional<ElfFile> download(Debuginfod::Artifact Kind,
                                  const ModuleId &Module);

  FileList debugFileDirs() const;
  FileList filesByName(const ModuleId &Module) const;
  FileList filesInBinaryDirs() const;
  FileList filesByBuildId(llvm::StringRef BuildId) const;
  FileList filesByDebugLink(const ModuleId &Module,
                            const ElfFile &Binary) const;
  FileList filesBySupplementPath(const ModuleId &Module, const ElfFile &Dwarf,
                                 llvm::StringRef Path) const;

  SearchPaths Paths;
  WarningHandler Warn;
  Debuginfod Servers;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_BINARYLOCATOR_H
