//===- RawSurvey.h - A raw file's moments and threads -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_RAWSURVEY_H
#define HEAPPROF_PROFILE_IMPORT_RAWSURVEY_H

#include "profile/io/RawFile.h"
#include "profile/model/Profile.h"

namespace heapprof {

/// Sets the residencies and the threads of \p R, and notes what is not
/// measured.
void readSurvey(const RawFile &File, Run &R);

/// Stands for a raw context that is not one of the heap's.
constexpr uint32_t NoHeapContext = UINT32_MAX;

/// Sets the moments of \p R, and the history and the steady growth of its \p
/// Contexts. \p Indices says which of those each of the file's belongs to.
/// Fails if a sum overflows.
[[nodiscard]] bool readMoments(const RawFile &File,
                               llvm::ArrayRef<uint32_t> Indices, Run &R,
                               llvm::MutableArrayRef<Context> Contexts);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_RAWSURVEY_H
