//===- PermanentBlocks.h - What libraries never free ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_PERMANENTBLOCKS_H
#define HEAPPROF_PROFILE_ANALYSIS_PERMANENTBLOCKS_H

#include "profile/analysis/FrameTable.h"

namespace heapprof {

/// Whether the C library, the C++ library or the loader allocated for its own
/// use, as for the buffer of stdout. What they hand to their caller, as strdup
/// does, is the user's to free, and so is anything in doubt.
bool isPermanent(const Profile &P, const FrameTable &Frames, const Context &C);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_PERMANENTBLOCKS_H
