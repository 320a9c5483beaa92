//===- Pause.h - Holds the other threads for the leak scan ------*- C++ -*-===//
//
// A running thread could move a pointer from where the scan has yet to look to
// where it has looked, or hold it in a register. So each is sent a signal,
// whose handler publishes its registers and waits. A thread within the
// allocator first leaves it, and so holds no lock that a dump needs.
//
// This is only for a process that is about to exit. A signal makes a call such
// as `poll` fail, which the program must not see. So a thread that was in one
// stays in the handler, as if the call had not returned yet.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_PAUSE_H
#define HEAPPROF_RUNTIME_SURVEY_PAUSE_H

namespace heapprof::rt {

/// Thread::PausedAt is set for each thread that it holds.
class [[nodiscard]] Pause {
public:
  Pause();
  Pause(const Pause &) = delete;
  Pause &operator=(const Pause &) = delete;
  ~Pause();

  /// False if a thread did not answer in time.
  bool holdsAll() const { return HoldsAll; }

private:
  bool HoldsAll = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_PAUSE_H
