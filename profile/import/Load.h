//===- Load.h - Merge any inputs into one profile ---------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_LOAD_H
#define HEAPPROF_PROFILE_IMPORT_LOAD_H

#include "profile/import/Inputs.h"
#include "profile/symbolize/Symbolizer.h"
#include <string>

namespace heapprof {

struct ThresholdOverride {
  double Thresholds::*Member;
  double Value;
};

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

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_LOAD_H
