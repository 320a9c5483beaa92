//===- BinaryLocator.h - Find the binary that a run used --------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_BINARYLOCATOR_H
#define HEAPPROF_PROFILE_BINARYLOCATOR_H

#include "profile/Symbolizer.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace heapprof {

/// The folders that may hold a `.build-id` tree of separate debug files.
std::vector<std::string> debugFileDirs(const SearchPaths &Paths);

/// Finds a file with the build ID of \p Module: the binary or, failing that,
/// its separate debug file. An error says what is wrong with the likeliest
/// file.
llvm::Expected<std::string> locateBinary(const ModuleId &Module,
                                         const SearchPaths &Paths);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_BINARYLOCATOR_H
