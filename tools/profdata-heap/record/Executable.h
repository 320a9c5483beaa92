//===- Executable.h - What a command will run -------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace heapprof {

/// The file that a shell would execute for the command \p Name.
llvm::Expected<std::string> findProgram(llvm::StringRef Name);

/// Finds and inspects a program, sets the environment in which it is recorded,
/// and returns its file.
llvm::Expected<std::string>
prepareToRecord(llvm::StringRef Name, llvm::StringRef Output,
                std::optional<uint64_t> SampleBytes);

/// Fails, with the reason and a remedy, if running the file \p Program would
/// leave no profile. Warns if it might not.
llvm::Error inspectProgram(llvm::StringRef Program);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_EXECUTABLE_H
