//===- Output.h - Write results and messages --------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_OUTPUT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_OUTPUT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace heapprof {

inline constexpr llvm::StringLiteral ToolName = "profdata-heap";

/// Writes to the file \p Path, or to standard output if it is "-". A regular
/// file is replaced only once the new one is whole.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

void printWarning(llvm::StringRef Message);
void printError(llvm::StringRef Message);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_OUTPUT_H
