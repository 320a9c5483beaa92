//===- Process.cpp - The process and its threads --------------------------===//

#include "runtime/os/Process.h"

#include "runtime/os/Memory.h"
#include "runtime/os/Syscall.h"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

// NOLINTNEXTLINE(*-reserved-identifier,*-identifier-naming)
extern "C" void *__libc_stack_end;

namespace heapprof::rt::os {

uint32_t processId() { return systemCall(SYS_getpid); }

uint32_t threadId() { return systemCall(SYS_gettid); }

void threadName(char *Buffer) { systemCall(SYS_prctl, PR_GET_NAME, Buffer); }

uint64_t secondsSinceEpoch() {
  timespec Now = {};
  systemCall(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  return Now.tv_sec;
}

void hostName(char *Buffer, size_t Size) {
  utsname Names = {};
  systemCall(SYS_uname, &Names);
  Size = std::min(Size, sizeof Names.nodename) - 1;
  std::copy_n(Names.nodename, Size, Buffer);
  Buffer[Size] = '\0';
}

void fillWithRandomBits(uint64_t (&Bits)[2]) {
  if (systemCall(SYS_getrandom, Bits, sizeof Bits, GRND_NONBLOCK) ==
      sizeof Bits)
    return;
  // Early in boot, or in a sandbox, settle for bits that are unique.
  timespec Now = {};
  systemCall(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  Bits[0] = (static_cast<uint64_t>(Now.tv_sec) << 32) | Now.tv_nsec;
  Bits[1] = (arch::readTimeCounter() << 32) | processId();
}

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

void exitNow(int Status) {
  for (;;)
    systemCall(SYS_exit_group, Status);
}

bool waitWhile(const std::atomic<uint32_t> &Word, uint32_t Value,
               long Microseconds) {
  constexpr long PerSecond = 1000000;
  const timespec Limit = {Microseconds / PerSecond,
                          Microseconds % PerSecond * 1000};
  return systemCall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Value,
                    Microseconds == Forever ? nullptr : &Limit) != -ETIMEDOUT;
}

void wake(const std::atomic<uint32_t> &Word, int MaxThreads) {
  systemCall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, MaxThreads);
}

// Unlike nanosleep, futex is a call that every sandbox with threads allows.
void sleepMicroseconds(long Microseconds) {
  const std::atomic<uint32_t> Never = 0;
  waitWhile(Never, 0, Microseconds);
}

AddressRange currentStack(size_t Size) {
  // glibc keeps a thread's descriptor at the top of its stack.
  uintptr_t End = pthread_self();
  // The child of a fork may be on another thread's stack. Which end is nearer?
  const auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const auto MainEnd = reinterpret_cast<uintptr_t>(__libc_stack_end);
  if (threadId() == processId() && MainEnd - Here < End - Here) {
    constexpr rlim_t SizeIfUnlimited = rlim_t{1} << 30;
    rlimit Limit = {};
    systemCall(SYS_getrlimit, RLIMIT_STACK, &Limit);
    End = MainEnd;
    Size = std::min(Limit.rlim_cur, SizeIfUnlimited);
  }
  return {End - Size, End};
}

AddressRange startupData() {
  return {reinterpret_cast<uintptr_t>(__libc_stack_end), getauxval(AT_RANDOM)};
}

SignalMask blockAllSignals() {
  const SignalMask All = ~SignalMask{0};
  SignalMask Old = 0;
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &All, &Old, sizeof Old);
  return Old;
}

void restoreSignals(SignalMask Mask) {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Mask, nullptr, sizeof Mask);
}

void restoreSignalsAfterWriting(SignalMask Mask) {
  constexpr SignalMask RaisedByWrites = maskOf(SIGPIPE) | maskOf(SIGXFSZ);
  // One that the program blocks may have been pending before.
  const SignalMask Unwanted = RaisedByWrites & ~Mask;
  const timespec NoWait = {};
  while (systemCall(SYS_rt_sigtimedwait, &Unwanted, nullptr, &NoWait,
                    sizeof Unwanted) > 0) {
  }
  restoreSignals(Mask);
}

void unblockSignals(SignalMask Signals) {
  systemCall(SYS_rt_sigprocmask, SIG_UNBLOCK, &Signals, nullptr,
             sizeof Signals);
}

static std::atomic<bool> InSandbox;

void noteSandbox() { InSandbox = true; }
bool isInSandbox() { return InSandbox; }

/// Returns false if no thread could be started.
static bool callOnMomentaryThread(int Flags, int (*Function)(void *),
                                  void *Argument) {
  // The leak scan runs on it, and would take a static one for a root.
  constexpr size_t StackSize = size_t{128} << 10;
  static char *Stack = nullptr;
  Stack = Stack ? Stack : static_cast<char *>(mapPages(StackSize));
  if (!Stack)
    return false;
  const int SavedErrno = errno;
  const int Id = clone(Function, Stack + StackSize,
                       Flags | CLONE_VM | CLONE_FS | CLONE_SIGHAND |
                           CLONE_THREAD | CLONE_VFORK,
                       Argument);
  errno = SavedErrno;
  return Id >= 0;
}

int callWithDescriptors(int (*Function)(void *), void *Argument) {
  if (isSingleThreaded() || InSandbox)
    if (const int Error = Function(Argument); Error != EMFILE || InSandbox)
      return Error;

  int Error = 0;
  auto Call = [&] {
    // This frees a descriptor even if the program is at its limit.
    systemCall(SYS_close, STDIN_FILENO);
    Error = Function(Argument);
    return 0;
  };
  return callOnMomentaryThread(0, callPointee<decltype(Call)>, &Call)
             ? Error
             : Function(Argument);
}

void tryWithDescriptors(int (*Function)(void *), void *Argument) {
  if (InSandbox)
    return;
  if (isSingleThreaded()) {
    Function(Argument);
    return;
  }
  auto Call = [&] {
    if (systemCall(SYS_close_range, 0, UINT32_MAX, CLOSE_RANGE_UNSHARE) == 0)
      Function(Argument);
    return 0;
  };
  callOnMomentaryThread(CLONE_FILES, callPointee<decltype(Call)>, &Call);
}

} // namespace heapprof::rt::os
