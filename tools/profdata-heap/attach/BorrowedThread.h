//===- BorrowedThread.h - Calls on another process's thread -----*- C++ -*-===//
//
// The thread is stopped with ptrace, and given a signal frame as if a handler
// were to run. Each call then returns to a few bytes of code that would go back
// through that frame. Normally the tool catches the thread just before, and
// puts back its registers itself, which lets the kernel resume a system call
// where it was. But if the tool is killed at any point, the thread still finds
// its way.
//
// Signals are blocked meanwhile, and stay pending. The other threads run on.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_BORROWEDTHREAD_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_BORROWEDTHREAD_H

#include "tools/profdata-heap/attach/Machine.h"
#include "tools/profdata-heap/attach/Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <csignal>

namespace heapprof::attach {

class BorrowedThread {
public:
  /// \p TrampolineAddress is where the process has the Trampoline.
  BorrowedThread(const Process &Target, pid_t Id, uint64_t TrampolineAddress);
  BorrowedThread(const BorrowedThread &) = delete;
  /// Lets the thread go on as it was.
  ~BorrowedThread();

  enum class Outcome : uint8_t {
    Stopped,
    /// It has ended, is taking a signal, or is stopped by job control.
    Unavailable,
    Refused,
  };
  /// The rest may be called only if this returns Stopped.
  Outcome stop();

  pid_t id() const { return Id; }
  const Registers &registers() const { return Original.General; }
  uint64_t signalMask() const { return Original.SignalMask; }

  /// Copies up to a page to the thread's stack, in place of the last such copy,
  /// and returns its address.
  uint64_t place(llvm::StringRef Bytes) const;

  /// Returns the function's result. It is unset if the thread has ended, or if
  /// \p GivesUpAt is true of the call's first system call. That is then not
  /// made, and the call is dropped.
  std::optional<uint64_t>
  call(uint64_t Function, llvm::ArrayRef<uint64_t> Arguments = {},
       llvm::function_ref<bool(const SystemCall &)> GivesUpAt = nullptr);

private:
  /// Returns the status of the next stop, unless the thread ends first.
  std::optional<int> wait();
  /// Runs to the next system call, or with \p ToTrap to the stop that has been
  /// asked for.
  bool runOn(bool ToTrap);

  const Process &Target;
  pid_t Id;
  uint64_t TrampolineAddress;
  sigset_t OurSignalMask = {};
  bool IsTraced = false;
  /// The signal that the thread was about to take.
  int Signal = 0;
  SavedState Original;
  /// The address of the signal frame, once there has been a call.
  uint64_t Frame = 0;
};

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_BORROWEDTHREAD_H
