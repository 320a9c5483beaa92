//===- Tally.h - Adds up the figures of each context ------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_TRACKING_TALLY_H
#define HEAPPROF_RUNTIME_TRACKING_TALLY_H

#include "runtime/support/Arena.h"
#include "runtime/tracking/Accounts.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/Object.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace heapprof::rt {

/// Not thread-safe.
class Tally {
public:
  /// Which bytes a context used, as the raw file stores that.
  struct ByteUsage {
    raw::Usage Header;
    std::string_view Type;
    std::span<const raw::Stretch> Stretches;
  };

  struct ContextTotals {
    Figures All;
    int64_t BytesAtPeak;
    uint32_t AllocatingAccounts;
    CountDetails *Details;
    /// CountingPolicy::finish makes this out of the details.
    const ByteUsage *Usage;

    bool isEmpty() const {
      return All.Total.Objects == 0 && All.Total.Accesses == 0 && !Usage;
    }
  };

  /// Takes the time, the peak and the contexts as they are now.
  void start();
  /// Makes this an empty tally of the same moment as \p Other.
  void startLike(const Tally &Other);
  void release() { Memory.release(); }

  /// Adds the objects that have ended at an account.
  void add(const Account &Each);
  /// Reads the counts of a live object, and adds it.
  void read(const Object &Live, Origin From);
  /// Adds a live object whose counts have been read.
  void add(const Object &Live, uint64_t Accesses, Origin From);
  /// \p Other must be of the same moment.
  void add(const Tally &Other);

  os::Clock::Ticks Time = 0;
  /// Without pool objects.
  uint64_t LiveHeapBytes = 0;
  /// Indexed by ContextId.
  std::span<ContextTotals> Totals;
  /// Whether each context that is not empty has a Usage.
  bool HasUsages = false;
  Arena Memory;

private:
  int64_t PeakBytes = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_TALLY_H
