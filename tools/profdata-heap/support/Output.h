//===- Output.h - Write results ---------------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_OUTPUT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_OUTPUT_H

#include "tools/profdata-heap/support/Terminal.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace heapprof {

/// Writes to the file \p Path, or to standard output if it is "-". A regular
/// file is replaced only once the new one is whole.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_OUTPUT_H
