//===- Exec.h - Handing over to Clang ---------------------------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_EXEC_H
#define HEAPPROF_DRIVER_EXEC_H

#include "driver/Arguments.h"

#include "llvm/Support/Error.h"

namespace heapprof::driver {

/// Replaces this process, so that streams, signals and the exit status are
/// Clang's own. \p Args can be of any length. Returns only if it fails.
llvm::Error execClang(const std::string &Clang, const Arguments &Args);

/// Runs Clang as a child instead, and returns its status as a shell would.
llvm::Expected<int> runAndWait(const std::string &Clang, const Arguments &Args);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_EXEC_H
