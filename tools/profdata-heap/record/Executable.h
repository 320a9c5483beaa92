//===- Executable.h - What a command will run -------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H

#include "tools/profdata-heap/record/Processor.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace heapprof {

/// The file that a shell would execute for the command \p Name.
llvm::Expected<std::string> findProgram(llvm::StringRef Name);

struct Executable {
  std::string Path;
  /// For a script, this is its interpreter's.
  const Processor &Target;
};

/// Finds and inspects a program, and sets the environment in which it is
/// recorded.
llvm::Expected<Executable> prepareToRecord(llvm::StringRef Name,
                                           llvm::StringRef Output,
                                           std::optional<uint64_t> SampleBytes);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H
