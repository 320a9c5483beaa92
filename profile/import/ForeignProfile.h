//===- ForeignProfile.h - Read the files of other profilers -----*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_FOREIGNPROFILE_H
#define HEAPPROF_PROFILE_IMPORT_FOREIGNPROFILE_H

#include "profile/import/HeapDump.h"
#include <variant>

namespace heapprof {

/// A heaptrack recording has its names, so it is read as a Profile. The dumps
/// of jemalloc and gperftools have yet to be symbolized.
using ForeignProfile = std::variant<Profile, HeapDump>;

/// Whether the content, once unpacked, begins like a file that can be imported.
bool looksImportable(ByteSource Source);

/// Tells the format from the content. Errors name the line, but not the file.
llvm::Expected<ForeignProfile> importProfile(ByteSource Source);

/// Reads an interpreted recording in one pass, without keeping its events.
llvm::Expected<Profile> readHeaptrack(LineReader &Lines);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_FOREIGNPROFILE_H
