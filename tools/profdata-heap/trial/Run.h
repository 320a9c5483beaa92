//===- Run.h - Run the program once -----------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_RUN_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_RUN_H

#include "tools/profdata-heap/trial/Streams.h"
#include "tools/profdata-heap/trial/Tracer.h"
#include <optional>

namespace heapprof::trial {

/// The values of HEAPPROF_HINTS.
enum class Hints : uint8_t { On, Off, Stats };

const char *nameOf(Hints Mode);

struct Program {
  std::string Path;
  /// The command line, which begins with the name that the user gave.
  std::vector<std::string> Words;
};

struct RunResult {
  /// The status that wait() gave.
  int Status = 0;
  uint64_t WallNs = 0;
  /// User and system time, with that of the children that were waited for.
  uint64_t CpuNs = 0;
  /// The peak of the largest process, for a run that was not traced. It is
  /// missing if it cannot be told from the size that was inherited from us.
  std::optional<uint64_t> UntracedPeakBytes;

  /// Why the run was not traced, if it should have been.
  std::error_code TraceError;
  /// The remaining members are filled only by tracing.
  std::vector<ProcessMemory> Processes;
  uint64_t Stops = 0;
  bool LeftProcesses = false;
};

/// Runs \p P to its end, and fails only if it cannot be started. Its standard
/// error goes to the log of \p IO. So does its standard output with
/// Hints::Stats, since a wrapper may send the table there.
llvm::Expected<RunResult> runOnce(const Program &P, Hints Mode, bool Trace,
                                  Streams &IO);

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_RUN_H
