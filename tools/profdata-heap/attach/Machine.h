//===- Machine.h - What attaching needs of a processor ----------*- C++ -*-===//
//
// A port is a folder, named after the processor, with a Machine.cpp that
// defines these. A thread must be in a ptrace stop for its registers to be read
// or set.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MACHINE_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MACHINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <sys/types.h>
#include <sys/user.h>
#include <vector>

namespace heapprof::attach {

extern const uint16_t ElfMachine;

/// The code that an injected call returns to. It keeps the call's result, and
/// makes the system call rt_sigreturn.
extern const llvm::StringRef Trampoline;

struct SystemCall {
  long Number = -1;
  std::array<uint64_t, 6> Arguments = {};
};

/// The number of the call that all processors have and that does the same as
/// \p Number, such as ppoll for poll. Its arguments may differ.
long commonNumberOf(long Number);

/// The registers of a thread, apart from the floating-point and vector ones.
class Registers {
public:
  static std::optional<Registers> of(pid_t Thread);
  bool storeIn(pid_t Thread) const;

  uint64_t programCounter() const;
  uint64_t stackPointer() const;
  uint64_t threadPointer() const;
  /// The end of the part of the stack that a signal handler could use.
  uint64_t endOfFreeStack() const;

  /// The system call that the thread is in, or has just made.
  std::optional<SystemCall> systemCall() const;
  /// Whether that call has been cut short, and has not done its work.
  bool wasInterrupted() const;
  /// Makes a call that the stop has made fail with EINTR start again, unless a
  /// signal handler runs first. The kernel does so for most calls by itself.
  void restartIfFailed();

  /// Sets up a call of \p Function, with the signal frame at \p Frame.
  void call(uint64_t Function, llvm::ArrayRef<uint64_t> Arguments,
            uint64_t Frame, uint64_t TrampolineAddress);
  /// At the trampoline's system call, what the function returned.
  uint64_t result() const;
  /// At the entry of a system call, replaces it by a harmless one, after which
  /// the thread would go to the trampoline. Returns whether it could.
  bool divert(pid_t Thread, uint64_t Frame, uint64_t TrampolineAddress);

private:
  friend class SavedState;

  user_regs_struct Values = {};
};

/// All that a signal would save of a thread.
class SavedState {
public:
  static std::optional<SavedState> of(pid_t Thread, const Registers &General,
                                      uint64_t SignalMask);
  /// Restores the floating-point and vector registers.
  bool restoreVectors(pid_t Thread) const;
  /// Gives those the state that a function expects.
  static bool resetVectors(pid_t Thread);

  /// A signal frame that ends below \p End, and from which a return leads
  /// through the trampoline and back to this state. \p Frame gets its address.
  std::string toSignalFrame(uint64_t End, uint64_t TrampolineAddress,
                            uint64_t &Frame) const;

  Registers General;
  uint64_t SignalMask = 0;

private:
  std::string Vectors;
};

struct Interruption {
  uint64_t ProgramCounter;
  uint64_t SignalMask;
};

/// What the signal frames in \p Stack, a copy of the words from \p Address on,
/// have interrupted. Some may be left over from handlers that have returned.
std::vector<Interruption> findSignalFrames(llvm::ArrayRef<uint64_t> Stack,
                                           uint64_t Address);

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_MACHINE_H
