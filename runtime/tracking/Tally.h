//===- Tally.h - Adds up the figures of each context ------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_TRACKING_TALLY_H
#define HEAPPROF_RUNTIME_TRACKING_TALLY_H

#include "runtime/shadow/bytes/Usage.h"
#include "runtime/support/Arena.h"
#include "runtime/tracking/Accounts.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/Object.h"

#include <cstdint>
#include <span>

namespace heapprof::rt {

/// Not thread-safe.
class Tally {
public:
  struct ContextTotals {
    Figures All;
    uint64_t Overlaps;
    uint64_t Growths;
    uint64_t GrownFromBytes;
    uint64_t LiveObjects;
    uint64_t LiveBytes;
    int64_t BytesAtPeak;
    uint32_t AllocatingAccounts;
    /// The rest are for detail mode.
    uint32_t NumOffsets;
    uint32_t UsageFlags;
    Usage *Bytewise;
    const detail::Type *Type;

    bool isEmpty() const {
      // A forked child may have used an inherited arena through its pool alone.
      return All.Total.Objects == 0 && All.Total.Accesses == 0 &&
             (!Bytewise || (Bytewise->Shared.PoolAccesses == 0 &&
                            Bytewise->Shared.PoolBytes == 0));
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
  void read(const Object &Live, Usage::Kind Which);
  /// Adds a live object whose counts have been read.
  void add(const Object &Live, uint64_t Accesses, Usage::Kind Which);
  /// \p Other must be of the same moment.
  void add(const Tally &Other);

  Usage &usageOf(ContextId Context);

  os::Clock::Ticks Time = 0;
  /// Without pool objects.
  uint64_t LiveHeapBytes = 0;
  /// Indexed by ContextId.
  std::span<ContextTotals> Totals;
  Arena Memory;

private:
  int64_t PeakBytes = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_TALLY_H
