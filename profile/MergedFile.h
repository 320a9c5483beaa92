//===- MergedFile.h - Read and write .heapdata files ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MERGEDFILE_H
#define HEAPPROF_PROFILE_MERGEDFILE_H

#include "profile/Profile.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// Reads one merged file. This is the compiler's entry point: it needs neither
/// binaries nor the symbolizer. Errors name the file.
llvm::Expected<Profile> readMergedFile(llvm::StringRef Path);

/// Every index in a profile that this returns is in range.
llvm::Expected<Profile> decodeMergedFile(llvm::StringRef Data);
llvm::Expected<std::string> encodeMergedFile(const Profile &P);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MERGEDFILE_H
