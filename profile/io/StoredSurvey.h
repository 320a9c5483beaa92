//===- StoredSurvey.h - Residencies, moments and threads --------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_STOREDSURVEY_H
#define HEAPPROF_PROFILE_IO_STOREDSURVEY_H

#include "profile/model/Profile.h"

namespace heapprof {

namespace proto {
class Runs;
} // namespace proto

void writeSurveys(proto::Runs &Table, llvm::ArrayRef<Run> Runs);
/// Fills in \p Runs, which are those of the table. Returns whether all is
/// valid.
bool readSurveys(const proto::Runs &Table, llvm::MutableArrayRef<Run> Runs);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_STOREDSURVEY_H
