//===- MergedFile.h - Read and write .heapdata files ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MERGEDFILE_H
#define HEAPPROF_PROFILE_MERGEDFILE_H

#include "profile/Profile.h"
#include "profile/hints/Plan.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// The compiler's entry point. It needs neither binaries nor the symbolizer.
/// Errors name the file.
llvm::Expected<hints::Plan> readHintPlan(llvm::StringRef Path);
llvm::Expected<hints::Plan> decodeHintPlan(llvm::StringRef Data);

/// Every index in a profile that this returns is in range.
llvm::Expected<Profile> decodeMergedFile(llvm::StringRef Data);

/// Plans the hints too. It fails rather than make a file that readers refuse.
llvm::Expected<std::string> encodeMergedFile(const Profile &P);
/// Encodes what it is given, valid or not.
llvm::Expected<std::string> encodeMergedFile(const Profile &P,
                                             const hints::Plan &Hints);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MERGEDFILE_H
