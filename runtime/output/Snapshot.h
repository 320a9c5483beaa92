//===- Snapshot.h - The run's figures at one moment -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
#define HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H

#include "runtime/tracking/Census.h"

#include <cstdint>
#include <span>

namespace heapprof::rt {

/// A copy, so taking one changes no later figure.
class Snapshot {
  Census &Taken;

public:
  using ContextTotals = Tally::ContextTotals;

  Snapshot();
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;
  ~Snapshot() { Taken.release(); }

  bool isExact() const { return Taken.isExact(); }
  bool hasUsages() const { return Taken.result().HasUsages; }

  os::Clock::Ticks Time = Taken.result().Time;
  uint64_t PeakBytes = 0;
  /// The sizes of the tables in Contexts, which may have grown since. Nodes
  /// come first, as they refer to modules.
  uint32_t NumNodes = Contexts::Nodes.size();
  uint32_t NumModules = Contexts::Modules.size();
  /// Indexed by ContextId.
  std::span<ContextTotals> Totals = Taken.result().Totals;
  Series &History = Taken.history();

private:
  void settlePeak();
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
