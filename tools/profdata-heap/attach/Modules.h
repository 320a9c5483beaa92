//===- Modules.h - What another process has loaded --------------*- C++ -*-===//
//
// All of this is read from the process's memory. Its files may have been
// replaced since it started, or be in a container.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MODULES_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MODULES_H

#include "tools/profdata-heap/attach/Process.h"
#include "llvm/BinaryFormat/ELF.h"

namespace heapprof::attach {

/// An executable or a shared library.
class Module {
public:
  /// Leaves out those that are not for this processor.
  static std::vector<Module> listOf(const Process &Target);

  llvm::StringRef path() const { return Path; }
  bool contains(uint64_t Address) const;
  /// Its segments of that type, at the addresses that they have in the process.
  std::vector<llvm::ELF::Elf64_Phdr> segments(uint32_t Type) const;

  /// The address of a symbol that the module exports, or 0.
  uint64_t addressOf(llvm::StringRef Name) const;
  /// The address of the value of heapprof's note of that type, or 0.
  uint64_t findNote(uint32_t Type) const;

private:
  Module(const Process &Target, std::string Path)
      : Target(&Target), Path(std::move(Path)) {}

  uint64_t tableOf(int64_t Tag) const;

  const Process *Target;
  std::string Path;
  uint64_t Bias = 0;
  std::vector<llvm::ELF::Elf64_Phdr> Segments;
};

/// The first of \p Modules that exports \p Name, or null.
const Module *findDefiner(llvm::ArrayRef<Module> Modules, llvm::StringRef Name);

/// An address in the executable, or 0.
uint64_t entryPointOf(const Process &Target);

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MODULES_H
