//===- TextFile.h - Files that people write ---------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_TEXTFILE_H
#define HEAPPROF_PROFILE_IO_TEXTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// Converts \p Text if it is marked as UTF-16, and drops a byte-order mark.
std::string convertToUtf8(llvm::StringRef Text);

/// Returns the file as UTF-8 without a byte-order mark, with LF line endings
/// and ordinary spaces. An error does not name the file.
llvm::Expected<std::string> readTextFile(llvm::StringRef Path);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_TEXTFILE_H
