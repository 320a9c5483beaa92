//===- Tally.h - Adds up the figures of each context ------------*- C++ -*-===//
//
// A large program has a great many contexts, most of which have a single
// account and no live object. If that account is closed, the tally only points
// to its packed figures, which stay as they are until it is closed again. The
// other contexts have *totals*.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_TALLY_H
#define HEAPPROF_RUNTIME_TRACKING_TALLY_H

#include "runtime/support/Arena.h"
#include "runtime/tracking/Accounts.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/Object.h"
#include "runtime/tracking/PackedFigures.h"
#include "runtime/tracking/Sampler.h"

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
    CountDetails *Details;
    /// CountingPolicy::finish makes this out of the details.
    const ByteUsage *Usage;

    // survey/ fills in these; see Metrics.def.
    uint64_t LostObjects;
    uint64_t LostBytes;
    uint64_t IndirectlyLostBytes;
    uint64_t LostThroughBytes;
    uint64_t PinnedBytes;
    uint64_t MappedBytes;
    uint64_t MappedResidentBytes;
  };

  struct Entry {
    /// At most one of these two is set.
    const PackedFigures *Packed;
    ContextTotals *Totals;
    int64_t BytesAtPeak;
    uint32_t AllocatingAccounts;
    /// How many earlier contexts are not empty. Snapshot sets it.
    uint32_t Position;

    bool isEmpty() const {
      return Totals ? Totals->All.isEmpty() && !Totals->Usage &&
                          Totals->MappedBytes == 0
                    : !Packed;
    }
    Figures figures() const {
      if (Packed)
        return Packed->unpack();
      return Totals ? Totals->All : Figures();
    }
  };

  /// Takes the time, the peak and the contexts as they are now.
  void start();
  /// Makes this an empty tally of the same moment as \p Other.
  void startLike(const Tally &Other);
  void release() { Memory.release(); }

  /// Adds the objects that have ended at an account.
  void add(const Account &Each);
  /// Adds what a stopped thread has allocated under each name.
  void add(const Thread &Each);
  /// Reads the counts of a live object, and adds it.
  void read(const Object &Live, Origin From, const SampleCounts &Seen = {});
  /// Adds a live object whose counts have been read.
  void add(const Object &Live, uint64_t Counted, Origin From,
           const SampleCounts &Seen = {});
  /// \p Other must be of the same moment.
  void add(const Tally &Other);

  /// Makes them if the context has none yet.
  ContextTotals &totalsOfContext(ContextId Context) {
    Entry &Own = Entries[Context];
    return Own.Totals ? *Own.Totals : makeTotals(Own);
  }
  /// The totals that an account belongs to. Null if it is inherited, or if its
  /// context is newer than the tally.
  ContextTotals *totalsOf(uint32_t AccountId) {
    const ContextId Context = TheAccounts.get(AccountId).Context;
    return TheAccounts.isInherited(AccountId) || Context >= Entries.size()
               ? nullptr
               : &totalsOfContext(Context);
  }

  os::Clock::Ticks Time = 0;
  /// Without pool objects.
  uint64_t LiveHeapBytes = 0;
  /// Indexed by ContextId.
  std::span<Entry> Entries;
  /// Indexed by NameId. The names themselves are left empty.
  std::span<raw::NamedThreads> ByName;
  /// Whether each context with objects or accesses has a Usage.
  bool HasUsages = false;
  Arena Memory;

private:
  void allocate(size_t NumContexts);
  ContextTotals &makeTotals(Entry &Own);

  int64_t PeakBytes = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_TALLY_H
