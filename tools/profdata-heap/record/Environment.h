//===- Environment.h - What a recorded program inherits ---------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H

#include "tools/profdata-heap/record/Processor.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace heapprof {

/// Tells the runtime where to write, if HEAPPROF_OPTIONS does not.
inline constexpr llvm::StringLiteral OutputVariable = "HEAPPROF_RECORD_OUTPUT";

constexpr uint64_t MaxSampleBytes = uint64_t{1} << 40;

/// Passes the options of `record` to the runtime. They override those in
/// HEAPPROF_OPTIONS. Fails if no profile could be written.
llvm::Error setRuntimeOptions(llvm::StringRef Output,
                              std::optional<uint64_t> SampleBytes);

/// Fails now, and not after a long run, if the part of \p Pattern that is known
/// leads to no folder that can be written.
llvm::Error checkWritable(llvm::StringRef Pattern);

/// Puts the runtime for \p Target first in LD_PRELOAD.
llvm::Error setPreload(const Processor &Target);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_ENVIRONMENT_H
