//===- MergedFile.h - Read and write .heapdata files ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_MERGEDFILE_H
#define HEAPPROF_PROFILE_IO_MERGEDFILE_H

#include "profile/model/Plan.h"
#include "profile/model/Profile.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// Every index in the returned profile is in range. The plan is not read; see
/// StoredPlan.h.
llvm::Expected<Profile> decodeMergedFile(llvm::StringRef Data);

/// Fails rather than make a file that readers would refuse as oversized.
llvm::Expected<std::string> encodeMergedFile(const Profile &P,
                                             const hints::Plan &Hints);
/// Omits that check, so that tests can make such files.
llvm::Expected<std::string> encodeUnchecked(const Profile &P,
                                            const hints::Plan &Hints);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_MERGEDFILE_H
