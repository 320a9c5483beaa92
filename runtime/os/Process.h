//===- Process.h - The process and its threads ------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OS_PROCESS_H
#define HEAPPROF_RUNTIME_OS_PROCESS_H

#include "runtime/arch/Arch.h"
#include "runtime/os/Addresses.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <sched.h>
#include <sys/rseq.h>
#include <sys/single_threaded.h>

namespace heapprof::rt::os {

uint32_t processId();
uint32_t threadId();
/// \p Buffer must hold 16 bytes.
void threadName(char *Buffer);
uint64_t secondsSinceEpoch();
void hostName(char *Buffer, size_t Size);
void fillWithRandomBits(uint64_t (&Bits)[2]);
/// Whether the program is set-uid or the like, and must distrust its caller.
bool isPrivileged();
/// Ends the process without running any of its code.
[[noreturn]] void exitNow(int Status);

/// The CPU that the calling thread is running on.
inline unsigned currentCpu() {
  // The kernel keeps this field of the thread's rseq area up to date.
  const int Cpu = arch::threadLocalInt<offsetof(rseq, cpu_id)>(__rseq_offset);
  return Cpu >= 0 ? Cpu : sched_getcpu();
}

/// Turns false before a second thread starts.
inline bool isSingleThreaded() { return __libc_single_threaded != 0; }

constexpr long Forever = -1;
/// Sleeps while \p Word holds \p Value, until it is woken. It may also return
/// for no reason. Returns false if the time has run out.
bool waitWhile(const std::atomic<uint32_t> &Word, uint32_t Value,
               long Microseconds = Forever);
void wake(const std::atomic<uint32_t> &Word, int MaxThreads = INT32_MAX);
void sleepMicroseconds(long Microseconds);

/// The calling thread's stack, or part of it, given that it has at least
/// \p Size bytes. The main thread's size is known without being told.
AddressRange currentStack(size_t Size);

/// The arguments and the environment, above the main stack.
AddressRange startupData();

/// Which signals a thread blocks.
using SignalMask = uint64_t;
constexpr SignalMask maskOf(int Signal) {
  return SignalMask{1} << (Signal - 1);
}
/// Returns the mask to restore.
SignalMask blockAllSignals();
void restoreSignals(SignalMask Mask);
/// First discards any SIGPIPE or SIGXFSZ that the runtime's own writes raised.
void restoreSignalsAfterWriting(SignalMask Mask);
void unblockSignals(SignalMask Signals);

/// The program has installed a seccomp filter, which may kill it for a `clone`.
void noteSandbox();
bool isInSandbox();

/// Calls \p Function, which opens files and returns an errno value. If that
/// could disturb another thread, or no descriptor is free, it runs on a
/// momentary thread with a descriptor table of its own, unless a sandbox may
/// forbid one. It shares the caller's thread-local storage, and the caller
/// waits. Signals must be blocked. Not reentrant.
int callWithDescriptors(int (*Function)(void *), void *Argument);

/// The same for work that is frequent and can be left undone. The momentary
/// thread starts with no descriptors, as a copy of the program's would keep
/// files open after their `close`. Where that cannot be had, nothing is called.
void tryWithDescriptors(int (*Function)(void *), void *Argument);

template <typename Callable> int callPointee(void *Function) {
  return (*static_cast<Callable *>(Function))();
}
template <typename Callable> int callWithDescriptors(Callable Function) {
  return callWithDescriptors(callPointee<Callable>, &Function);
}
template <typename Callable> void tryWithDescriptors(Callable Function) {
  tryWithDescriptors(callPointee<Callable>, &Function);
}

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_PROCESS_H
