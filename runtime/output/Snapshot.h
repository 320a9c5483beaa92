//===- Snapshot.h - The run's figures at one moment -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
#define HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H

#include "runtime/output/UsedNodes.h"
#include "runtime/survey/LeakScan.h"
#include "runtime/survey/Pause.h"
#include "runtime/tracking/Census.h"

#include <cstdint>
#include <optional>
#include <span>

namespace heapprof::rt {

/// A copy, so taking one changes no later figure.
class Snapshot {
  /// Set until the leak scan is over.
  std::optional<Pause> Paused;
  Census &Taken;

public:
  /// With \p Exiting, it scans for leaks. Signals must be blocked.
  explicit Snapshot(const ExitingThread *Exiting);
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;
  ~Snapshot() { Taken.release(); }

  bool isExact() const { return Taken.isExact(); }
  bool isWritten(ContextId Id) const {
    return Id < Entries.size() && !Entries[Id].isEmpty();
  }
  bool hasUsages() const { return Taken.result().HasUsages; }

  os::Clock::Ticks Time = Taken.result().Time;
  uint64_t PeakBytes = 0;
  UsedNodes Nodes{Taken.result().Memory};
  /// The table in Contexts may have grown since. This is read after the nodes'
  /// number, as they refer to modules.
  uint32_t NumModules = Contexts::Modules.size();
  /// Indexed by ContextId.
  std::span<Tally::Entry> Entries = Taken.result().Entries;
  /// How many of those are not empty.
  uint32_t NumWritten = 0;
  Series &History = Taken.history();
  /// Indexed by NameId, and empty if the figures are not known.
  std::span<raw::NamedThreads> ByName = Taken.result().ByName;

  /// See raw::Run.
  bool Scanned = false;
  bool SawPages = false;
  /// The latest of TheHistory's readings is of this moment.
  bool WasRead = false;

  /// Some blocks may be live that the tracker no longer knows.
  static void noteForgottenBlocks();

private:
  Census &takeCensus(bool ForScan);
  /// Returns EMFILE, having done nothing, if it could open no file.
  int survey(const ExitingThread *Exiting);
  void nameThreads();
  void settlePeak();
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_SNAPSHOT_H
