//===- Snapshot.h - The run's figures at one moment -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
#define HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H

#include "runtime/platform/Clock.h"
#include "runtime/support/Arena.h"
#include "runtime/tracking/Figures.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/Timeline.h"
#include "runtime/tracking/Usage.h"

#include <cstdint>
#include <span>

namespace heapprof::rt {

/// A copy, so taking one changes no later figure.
class Snapshot {
public:
  struct ContextTotals {
    Figures All;
    uint64_t Overlaps;
    uint64_t Growths;
    uint64_t GrownFromBytes;
    uint64_t LiveObjects;
    uint64_t LiveBytes;
    int64_t BytesAtPeak;
    uint32_t AllocatingThreads;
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

  /// Stops the world for as long as it takes.
  Snapshot();
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;
  ~Snapshot() { Memory.release(); }

  platform::Clock::Ticks Time = 0;
  uint64_t PeakBytes = 0;
  /// The sizes of the tables in Contexts, which may have grown since.
  uint32_t NumModules = 0;
  uint32_t NumNodes = 0;
  /// Indexed by ContextId.
  std::span<ContextTotals> Totals;
  Series *History = nullptr;

private:
  void addEndedObjects();
  void addLiveObjects();
  void addLiveObject(const Object &Live, uint64_t Accesses, Usage::Kind Which);
  void countLiveObject(const Object &Live, uint64_t Accesses,
                       Usage::Kind Which);
  void copyTimeline();
  void settlePeak();

  Arena Memory;
  /// Without pool objects.
  uint64_t LiveHeapBytes = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
