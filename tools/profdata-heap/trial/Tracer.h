//===- Tracer.h - Read memory as processes exit -----------------*- C++ -*-===//
//
// The kernel's ru_maxrss starts at the size of whichever process forked the
// program, and says nothing about the end. A tracer can stop each thread as it
// exits, while its process still has its memory, and read both figures from
// /proc. System calls are not traced.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRACER_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRACER_H

#include "llvm/ADT/DenseMap.h"
#include <cstdint>
#include <string>
#include <sys/types.h>
#include <system_error>
#include <vector>

namespace heapprof::trial {

/// How a process was linked. A later kind is more likely to be the hinted one.
enum class Linkage : uint8_t { Dynamic, Static, HintedLibrary };

/// A process at the moment when its last thread exited.
struct ProcessMemory {
  std::string Name;
  Linkage Linked = Linkage::Dynamic;
  uint64_t PeakBytes = 0;
  uint64_t FinalBytes = 0;
};

/// Follows a process with all of its threads and descendants. Only one thread
/// may use it, and whatever is still traced is let go when that thread ends.
class Tracer {
public:
  static std::error_code attach(pid_t Process);

  /// Takes what wait() said about \p Thread, and resumes it if it has stopped.
  void handle(pid_t Thread, int Status);

  const std::vector<ProcessMemory> &ended() const { return Ended; }
  /// How often a thread had to wait for us.
  uint64_t stops() const { return Stops; }

private:
  void readMemory(pid_t Thread);

  /// The latest reading of each live process that has lost a thread.
  llvm::DenseMap<pid_t, ProcessMemory> Latest;
  std::vector<ProcessMemory> Ended;
  uint64_t Stops = 0;
};

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_TRACER_H
