//===- Demangle.h - Demangle names that came from a file --------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_DEMANGLE_H
#define HEAPPROF_PROFILE_ANALYSIS_DEMANGLE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace heapprof {

/// A name that is not of C++ or Rust, or is too large, stays as it is.
std::string demangleFunction(llvm::StringRef Name, bool WithParameters);

/// Unset unless \p Name is in Rust's legacy or v0 scheme, and of a sane size.
std::optional<std::string> demangleRust(llvm::StringRef Name);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_DEMANGLE_H
