//===- Watcher.h - Takes the dumps of a live view ---------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_WATCHER_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_WATCHER_H

#include "profile/symbolize/Symbolizer.h"
#include "tools/profdata-heap/attach/RemoteRuntime.h"
#include "tools/profdata-heap/top/Sites.h"

namespace heapprof::top {

class Watcher {
public:
  using Clock = std::chrono::steady_clock;

  Watcher(pid_t Pid, bool IgnoresSeccomp)
      : Pid(Pid), IgnoresSeccomp(IgnoresSeccomp) {}
  Watcher(const Watcher &) = delete;

  /// Brings the figures up to date, also after an `exec`. If it fails, they
  /// stay as they were.
  llvm::Error refresh();
  bool hasEnded() const;

  pid_t pid() const { return Pid; }
  /// How long to wait before the next refresh: \p Wanted, or longer if dumps
  /// would otherwise take much of a thread's time.
  Clock::duration period(Clock::duration Wanted) const {
    return std::max(Wanted, 10 * TimeOfDump);
  }

  Sites Figures;
  /// Names some profiled descendants, as a wrapper script has, or is empty.
  std::string NoteOnChildren;
  /// Of files whose frames have no names.
  std::vector<std::string> Warnings;

private:
  llvm::Error connect();

  pid_t Pid;
  bool IgnoresSeccomp;
  std::unique_ptr<attach::Process> Target;
  std::unique_ptr<attach::Injector> Calls;
  std::unique_ptr<attach::RemoteRuntime> Runtime;
  std::unique_ptr<Symbolizer> Symbols;
  Clock::time_point LastRefresh;
  Clock::duration TimeOfDump{};
};

} // namespace heapprof::top

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_WATCHER_H
