//===- RustDemangle.h - Demangle the names of Rust --------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_RUSTDEMANGLE_H
#define HEAPPROF_PROFILE_ANALYSIS_RUSTDEMANGLE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace heapprof {

/// Unset unless \p Name is in Rust's legacy or v0 scheme, and of a sane size.
std::optional<std::string> demangleRust(llvm::StringRef Name);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_RUSTDEMANGLE_H
