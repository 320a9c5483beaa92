//===- Recording.h - Records a process that is already running --*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_RECORDING_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_RECORDING_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <sys/types.h>

namespace heapprof::attach {

struct RecordingOptions {
  pid_t Pid;
  /// Without this, it records until it is interrupted.
  std::optional<double> Seconds;
  /// A pattern, as for the runtime's `output`.
  std::string Output;
  /// Without this, it samples as an earlier attach did, or not at all.
  std::optional<uint64_t> SampleBytes;
  bool IgnoresSeccomp;
};

/// Attaches, waits, writes the profile and detaches.
llvm::Error recordProcess(const RecordingOptions &Options);

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_RECORDING_H
