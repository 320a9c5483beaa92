//===- Signals.h - Signals, below libc --------------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OS_SIGNALS_H
#define HEAPPROF_RUNTIME_OS_SIGNALS_H

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heapprof::rt::os {

/// Of the signals that are not real-time ones, those that can be caught.
bool killsByDefault(int Signal);
/// Takes `SIGUSR1`, `USR1` and the like.
std::optional<int> signalNamed(std::string_view Name);

/// For a handler, which should then return: makes its signal pending again, and
/// blocked in the code that it interrupted. Fails for a fault or an abort,
/// since that code cannot go on.
bool putOffSignal(int Signal, const siginfo_t *Info, void *Context);

/// For a handler: takes its signal's default action. Returns if that did
/// nothing.
void dieOfSignal(int Signal, const siginfo_t *Info);

/// Spans a call of one of the program's own handlers.
class InSignalHandler {
public:
  InSignalHandler() { ++Depth; }
  InSignalHandler(const InSignalHandler &) = delete;
  InSignalHandler &operator=(const InSignalHandler &) = delete;
  ~InSignalHandler() { --Depth; }

  static bool isActive() { return Depth != 0; }

private:
  static inline thread_local unsigned Depth = 0;
};

void signalMainThread(int Signal);

using SignalHandler = void(int, siginfo_t *, void *);

/// Sets what interruptThread runs, for the rest of the process. It shares a
/// signal with libc, which lets no program block it. Fails if there has never
/// been a second thread.
bool handleInterrupts(SignalHandler *Handler);
/// Returns false if the thread no longer exists.
bool interruptThread(uint32_t Id);

/// Large, as a handler of the program's that asks for an alternate stack
/// without providing one will run here.
constexpr size_t SignalStackSize = size_t{1} << 20;
/// Makes \p Stack the calling thread's alternate stack, unless it has one.
void offerSignalStack(void *Stack);
void withdrawSignalStack(const void *Stack);

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_SIGNALS_H
