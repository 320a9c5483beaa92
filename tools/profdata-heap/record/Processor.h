//===- Processor.h - Processors whose programs are recorded -----*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROCESSOR_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROCESSOR_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>

namespace heapprof {

struct Processor {
  /// Returns null if heapprof does not run on that ELF machine.
  static const Processor *find(uint16_t ElfMachine);
  /// The one that this tool runs on.
  static const Processor &own();

  /// Whether its programs need an emulator here.
  bool isForeign() const { return this != &own(); }
  /// Whether \p Code loads the number of `exit_group` just before it makes a
  /// system call.
  bool hasRawExit(llvm::StringRef Code) const;

  uint16_t ElfMachine;
  llvm::StringLiteral Triple;
  /// The soname of glibc's loader.
  llvm::StringLiteral Loader;
  /// The last bytes of the instructions that can load that number.
  std::array<llvm::StringRef, 2> ExitLoads;
  llvm::StringRef SystemCall;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROCESSOR_H
