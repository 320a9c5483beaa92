//===- ElfFile.h - A binary or a separate debug file ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_ELFFILE_H
#define HEAPPROF_PROFILE_SYMBOLIZE_ELFFILE_H

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <cstdint>
#include <optional>
#include <string>

namespace heapprof {

/// The content of a .gnu_debuglink section.
struct DebugLink {
  llvm::StringRef FileName;
  uint32_t Checksum;
};

/// Names the file to which dwz has moved what several debug files share.
struct SupplementLink {
  std::string Path;
  /// The file's build ID, or the checksum that DWARF 5 has in its place.
  std::string Id;
};

/// What a linker leaves of the functions that it folds into another.
enum class LinkerFolding : uint8_t {
  Never,
  KeepsSymbols,
  /// Static functions may lose their symbols, as they do with gold.
  DropsSymbols,
};

class ElfFile {
public:
  /// Fails if \p BuildId is set and not the file's. Empty means that it has
  /// none. Errors name the file.
  static llvm::Expected<ElfFile> open(const std::string &Path,
                                      std::optional<llvm::StringRef> BuildId);

  const llvm::object::ObjectFile &object() const { return *File.getBinary(); }
  llvm::StringRef path() const { return object().getFileName(); }
  llvm::sys::TimePoint<> modified() const {
    return Status.getLastModificationTime();
  }
  uint64_t inode() const { return Status.getUniqueID().getFile(); }
  llvm::StringRef buildId() const;
  /// Unset unless \p FileOffset is in an executable segment.
  std::optional<uint64_t> addressOfCode(uint64_t FileOffset) const;

  bool hasDwarf() const { return contents(".debug_info").has_value(); }
  bool hasSymbolTable() const { return contents(".symtab").has_value(); }
  std::optional<DebugLink> debugLink() const;
  /// Returns the checksum that a DebugLink to this file must have.
  uint32_t checksum() const;

  std::optional<SupplementLink> supplementLink() const;
  /// Returns the ID that a SupplementLink to this file must have.
  std::string supplementId() const;

  /// Unpacks the MiniDebugInfo, if there is any. It is an ELF file with the
  /// function symbols that the dynamic symbol table lacks.
  llvm::Expected<std::optional<ElfFile>> miniDebugInfo() const;

  /// Goes by the mark that the linker has left in the file.
  LinkerFolding linkerFolding() const;

private:
  using Owner = llvm::object::OwningBinary<llvm::object::ObjectFile>;

  ElfFile(Owner File, const llvm::sys::fs::file_status &Status)
      : File(std::move(File)), Status(Status) {}

  /// Reads .debug_sup if it is there, and marks a supplementary file or not as
  /// \p IsSupplement says.
  std::optional<SupplementLink> readDebugSup(bool IsSupplement) const;

  /// Unset if the section is missing or empty.
  std::optional<llvm::object::SectionRef> section(llvm::StringRef Name) const;
  std::optional<llvm::StringRef> contents(llvm::StringRef SectionName) const;

  Owner File;
  llvm::sys::fs::file_status Status;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_ELFFILE_H
