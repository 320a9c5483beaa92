//===- Names.h - Functions and files for display ----------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_NAMES_H
#define HEAPPROF_PROFILE_ANALYSIS_NAMES_H

#include "profile/model/Profile.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace heapprof {

/// The demangled function with its parameters, or "module+0x1f" without one.
std::string fullFunctionName(const Profile &P, const Frame &F);

/// The same without template arguments, parameters and other noise:
/// "std::vector::push_back".
std::string shortFunctionName(const Profile &P, const Frame &F);

/// Whether the code is the C, C++ or Rust library's, or from a system header.
bool isLibraryFrame(const Profile &P, const Frame &F);

/// Writes control characters and invalid UTF-8 as "\x1b", so that \p Text
/// cannot act on a terminal.
std::string escapeForTerminal(llvm::StringRef Text);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_NAMES_H
