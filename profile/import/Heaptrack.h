//===- Heaptrack.h - Read heaptrack's recordings ----------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_HEAPTRACK_H
#define HEAPPROF_PROFILE_IMPORT_HEAPTRACK_H

#include "profile/import/LineReader.h"
#include "profile/model/Profile.h"

namespace heapprof {

/// Reads an interpreted recording in one pass, without keeping its events.
llvm::Expected<Profile> readHeaptrack(LineReader &Lines);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_HEAPTRACK_H
