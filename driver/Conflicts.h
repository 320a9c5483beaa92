//===- Conflicts.h - Flags that cannot go together with ours ----*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_CONFLICTS_H
#define HEAPPROF_DRIVER_CONFLICTS_H

#include "llvm/Support/Error.h"

namespace heapprof::driver {

class Toolchain;
struct Job;
struct Request;

/// Refuses a job that would give a broken program or a silently wrong profile.
llvm::Error checkConflicts(const Request &Req, const Job &TheJob,
                           const Toolchain &Tools);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_CONFLICTS_H
