//===- ProfilePath.h - Where the tool saves a raw profile -------*- C++ -*-===//
//
// For a profile that a process has handed over. Patterns mean what they do to
// the runtime.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROFILEPATH_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROFILEPATH_H

#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// Returns a path that holds no other profile, and creates its folders.
llvm::Expected<std::string> claimProfilePath(llvm::StringRef Pattern,
                                             llvm::StringRef RawProfile);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_RECORD_PROFILEPATH_H
