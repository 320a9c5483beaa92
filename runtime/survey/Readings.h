//===- Readings.h - Where the resident memory is ----------------*- C++ -*-===//
//
// A *reading* sorts the resident bytes of each of the kernel's areas into the
// parts of raw::Residency. The allocator's part is what remains of the areas
// that have had objects in them, so it needs no help from the allocator.
//
// The peak is that of the highest reading. The kernel also keeps a high-water
// mark, which raises it if it fell between two readings.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_READINGS_H
#define HEAPPROF_RUNTIME_SURVEY_READINGS_H

#include "format/RawProfile.h"
#include "runtime/os/AddressSpace.h"
#include "runtime/support/ThinnedSeries.h"
#include "runtime/tracking/Tally.h"

namespace heapprof::rt {

/// Not thread-safe. The times in its residencies are readings of the clock.
class Readings {
public:
  /// Returns false if the kernel's list cannot be read. At most \p LiveBytes of
  /// the heap are both live and resident. \p Sums, if given, gets the resident
  /// bytes of each context's mappings.
  bool take(uint64_t LiveBytes, os::PageMap &Pages, Tally *Sums = nullptr);
  /// About how long the next will take.
  os::Clock::Ticks cost() const;

  /// Blocks that the runtime has forgotten would pass for the allocator's free
  /// memory, so from now on all of that is of unknown origin.
  void noteForgottenBlocks() { HasForgottenBlocks = true; }
  void clear();

  const raw::Residency &latest() const { return Latest; }
  const raw::Residency &peak() const { return Highest; }
  auto samples() const { return Series.samples(); }

private:
  void updatePeak();

  ThinnedSeries<uint64_t> Series;
  raw::Residency Latest = {};
  raw::Residency Highest = {};
  /// The sum of the parts of Highest.
  uint64_t HighestRead = 0;
  uint64_t HighWaterMark = 0;
  /// How long the last two took.
  os::Clock::Ticks Costs[2] = {};
  bool HasForgottenBlocks = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_READINGS_H
