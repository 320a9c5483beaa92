//===- PermanentBlocks.h - What libraries never free ------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ANALYSIS_PERMANENTBLOCKS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ANALYSIS_PERMANENTBLOCKS_H

#include "tools/profdata-heap/analysis/FrameTable.h"

namespace heapprof {

/// Whether the C library, the C++ library or the loader allocated for its own
/// use, as for the buffer of stdout. What they hand to their caller, as strdup
/// does, is the user's to free, and so is anything in doubt.
bool isPermanent(const Profile &P, const FrameTable &Frames, const Context &C);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ANALYSIS_PERMANENTBLOCKS_H
