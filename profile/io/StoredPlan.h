//===- StoredPlan.h - The plan of hints in a merged file --------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_STOREDPLAN_H
#define HEAPPROF_PROFILE_IO_STOREDPLAN_H

#include "profile/model/Plan.h"
#include "llvm/Support/Error.h"

namespace heapprof::proto {
class HintPlan;
} // namespace heapprof::proto

namespace heapprof::hints {

/// This is all that the compiler reads of a merged file. It needs neither the
/// profiled binaries nor the symbolizer. Errors name the file.
llvm::Expected<Plan> readHintPlan(llvm::StringRef Path);
llvm::Expected<Plan> decodeHintPlan(llvm::StringRef Data);

void writePlan(proto::HintPlan &Message, const Plan &ThePlan);
/// Fails if the names of the call sites are out of proportion to the file.
llvm::Error checkCallSites(const Plan &Hints, uint64_t FileSize);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_IO_STOREDPLAN_H
