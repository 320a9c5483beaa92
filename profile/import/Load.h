//===- Load.h - Read and merge any inputs -----------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_LOAD_H
#define HEAPPROF_PROFILE_IMPORT_LOAD_H

#include "profile/model/Profile.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

struct ThresholdOverride {
  double Thresholds::*Member;
  double Value;
};

/// Is given an input that cannot be read, and the reason. If it returns
/// success, the input is left out.
using BadInputHandler =
    llvm::function_ref<llvm::Error(llvm::StringRef Path, llvm::Error)>;

using ProgressHandler = llvm::function_ref<void(llvm::StringRef Activity,
                                                size_t Done, size_t Total)>;

/// Merges raw files, merged files, those of other profilers, and the profiles
/// directly within folders.
///
/// Of several dumps of a run, the latest counts. Any other repetition of a
/// run is an error. A threshold that a merged input changed from its default is
/// kept; inputs that disagree are an error, unless \p Overrides settles it.
/// Errors name the files concerned.
llvm::Expected<Profile>
loadProfiles(llvm::ArrayRef<std::string> Paths, Symbolizer &Symbols,
             llvm::ArrayRef<ThresholdOverride> Overrides = {},
             BadInputHandler OnBadInput = nullptr,
             ProgressHandler OnProgress = nullptr);

/// The file that the calling thread is loading, if any. It is for a message
/// when memory has run out.
llvm::StringRef fileBeingLoaded();

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_LOAD_H
