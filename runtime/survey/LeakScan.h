//===- LeakScan.h - Tells lost objects from reachable ones ------*- C++ -*-===//
//
// The roots are those of LeakSanitizer: static data, and each thread's stack,
// registers and thread-local storage, and the blocks of the dynamic loader. The
// program's own mappings are roots too, unless they share a file.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_LEAKSCAN_H
#define HEAPPROF_RUNTIME_SURVEY_LEAKSCAN_H

#include "runtime/os/AddressSpace.h"
#include "runtime/tracking/HeapIndex.h"
#include "runtime/tracking/Tally.h"

namespace heapprof::rt {

/// The thread that is exiting.
struct ExitingThread {
  /// That of the exit handler, which has saved all registers.
  arch::Frame Handler;
  AddressRange Stack;
};

/// Adds the lost objects to \p Sums, or returns false if they cannot be found.
/// A Pause must have held all other threads since before the census.
bool scanForLeaks(const ExitingThread &Own, const HeapIndex &Index,
                  os::PageMap &Pages, Tally &Sums);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_LEAKSCAN_H
