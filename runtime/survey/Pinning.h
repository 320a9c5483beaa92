//===- Pinning.h - Who keeps pages from being given back --------*- C++ -*-===//
//
// An allocator can give back only whole pages, so one live byte keeps 4 KiB
// resident. What is not live on such a page is *pinned*, and the objects on the
// page share it by their sizes.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_PINNING_H
#define HEAPPROF_RUNTIME_SURVEY_PINNING_H

#include "runtime/os/AddressSpace.h"
#include "runtime/tracking/HeapIndex.h"
#include "runtime/tracking/Tally.h"

namespace heapprof::rt {

/// Sets the PinnedBytes of \p Sums, and returns how many of the live bytes in
/// \p Index are resident. An object that has ended since the census is left
/// out.
uint64_t findPinnedBytes(const HeapIndex &Index, os::PageMap &Pages,
                         Tally &Sums);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_PINNING_H
