//===- Trial.h - Measure a program with hints on and off --------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRIAL_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRIAL_H

#include "tools/profdata-heap/trial/Run.h"

namespace heapprof::trial {

/// One figure from every run. The two runs of a pair have the same index.
struct Series {
  std::vector<std::optional<uint64_t>> On;
  std::vector<std::optional<uint64_t>> Off;
};

/// A reason why the figures are incomplete or may be off.
struct TrialCaveat {
  llvm::StringRef Kind;
  std::string Message;
};

struct Trial {
  std::vector<std::string> Words;
  unsigned Pairs = 0;
  Series WallNs;
  Series CpuNs;
  Series PeakBytes;
  Series FinalBytes;
  /// The name of the process whose memory was read, or empty if it is unknown.
  std::string Process;
  std::vector<TrialCaveat> Caveats;
};

/// Warms up, and then measures \p Pairs pairs of runs. Fails if \p P is not
/// hinted, or if any run does not exit with \p ExitStatus.
llvm::Expected<Trial> runTrial(const Program &P, unsigned Pairs,
                               int ExitStatus);

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRIAL_H
