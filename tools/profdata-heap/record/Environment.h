//===- Environment.h - What a recorded program inherits ---------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H

#include "llvm/Support/Error.h"
#include <optional>

namespace heapprof {

/// Tells the runtime where to write, if HEAPPROF_OPTIONS does not.
inline constexpr llvm::StringLiteral OutputVariable = "HEAPPROF_RECORD_OUTPUT";

/// Passes the options of `record` to the runtime. They override those in
/// HEAPPROF_OPTIONS. Fails if no profile could be written.
llvm::Error setRuntimeOptions(llvm::StringRef Output,
                              std::optional<uint64_t> SampleBytes);

/// Puts the runtime first in LD_PRELOAD.
llvm::Error setPreload();

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H
