//===- Injector.h - Finds a thread that can make a call ---------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_INJECTOR_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_INJECTOR_H

#include "tools/profdata-heap/attach/SafePoints.h"
#include <chrono>
#include <map>

namespace heapprof::attach {

inline constexpr llvm::StringLiteral IsStopped =
    "is stopped; continue it with 'kill -CONT'";

class Injector {
public:
  /// Fails if calls could harm the process. \p Target must outlive this.
  static llvm::Expected<Injector> create(const Process &Target,
                                         bool IgnoresSeccomp);

  /// Returns whether it is done. If not, it is called again at another point.
  using Work = llvm::function_ref<bool(BorrowedThread &, const SafePoints &)>;

  /// Stops one thread after another, until \p Do is done with one that is at a
  /// safe point. It gives up, with the reason, after \p Patience, and succeeds
  /// at once when \p IsMoot is true.
  llvm::Error run(Needs What, std::chrono::seconds Patience, Work Do,
                  llvm::function_ref<bool()> IsMoot = nullptr);

  /// Whether each thread seems still to be in the wait in which run() last left
  /// it. One whose wait ended during the call may be in its next.
  bool hasSleptSinceLastCall() const;
  /// How long the thread that last did some work was kept from its own.
  std::chrono::nanoseconds timeOfLastCall() const { return TimeOfLastCall; }

private:
  using Clock = std::chrono::steady_clock;

  Injector(const Process &Target, uint64_t TrampolineAddress)
      : Target(Target), TrampolineAddress(TrampolineAddress) {}

  /// The threads that are worth stopping, the least disturbed first.
  std::vector<pid_t> candidates(Needs What, Clock::duration Waited);
  /// Returns whether the work is done.
  llvm::Expected<bool> tryThread(pid_t Id, const SafePoints &Points, Needs What,
                                 Work Do);
  /// Says why ptrace has refused a thread, unless that will pass.
  llvm::Error checkRefusal(pid_t Thread);
  bool isInSameWait(pid_t Thread, const ThreadStatus &Status) const;

  const Process &Target;
  uint64_t TrampolineAddress;
  /// How often a thread has gone to sleep, if it is in the wait in which run()
  /// left it.
  std::map<pid_t, uint64_t> SleepsAtCall;
  std::chrono::nanoseconds TimeOfLastCall{};
  unsigned RefusalsInARow = 0;
  llvm::StringRef Obstacle;
};

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_INJECTOR_H
