//===- Signals.cpp - Signals, below libc ----------------------------------===//

#include "runtime/os/Signals.h"

#include "runtime/os/Process.h"
#include "runtime/os/Syscall.h"

#include <cstring>
#include <ucontext.h>

namespace heapprof::rt::os {

template <typename... Ts> static bool isAnyOf(int Signal, Ts... Signals) {
  return ((Signal == Signals) || ...);
}

bool killsByDefault(int Signal) {
  return Signal <= SIGSYS &&
         !isAnyOf(Signal, SIGKILL, SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN,
                  SIGTTOU, SIGURG, SIGWINCH);
}

std::optional<int> signalNamed(std::string_view Name) {
  Name.remove_prefix(Name.starts_with("SIG") ? 3 : 0);
  for (int Signal = 1; Signal <= SIGSYS; ++Signal)
    if (const char *Known = sigabbrev_np(Signal); Known && Name == Known)
      return Signal;
  return std::nullopt;
}

static bool sendToSelf(int Signal, const siginfo_t *Info) {
  return systemCall(SYS_rt_tgsigqueueinfo, processId(), systemCall(SYS_gettid),
                    Signal, Info) == 0;
}

bool putOffSignal(int Signal, const siginfo_t *Info, void *Context) {
  const bool IsFault =
      Info->si_code > 0 &&
      isAnyOf(Signal, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS);
  if (IsFault || (Signal == SIGABRT && Info->si_code == SI_TKILL))
    return false;
  // With SA_NODEFER the signal would come straight back.
  const SignalMask Mask = blockAllSignals();
  if (!sendToSelf(Signal, Info)) {
    restoreSignals(Mask);
    return false;
  }
  sigaddset(&static_cast<ucontext_t *>(Context)->uc_sigmask, Signal);
  return true;
}

void dieOfSignal(int Signal, const siginfo_t *Info) {
  // The kernel's own struct sigaction, in which SIG_DFL is all zeros.
  const uint64_t Default[4] = {};
  systemCall(SYS_rt_sigaction, Signal, Default, nullptr, sizeof(SignalMask));
  if (!sendToSelf(Signal, Info))
    systemCall(SYS_tgkill, processId(), systemCall(SYS_gettid), Signal);
  unblockSignals(maskOf(Signal));
}

void signalMainThread(int Signal) {
  systemCall(SYS_tgkill, processId(), processId(), Signal);
}

static stack_t currentSignalStack() {
  stack_t Current = {};
  systemCall(SYS_sigaltstack, nullptr, &Current);
  return Current;
}

void offerSignalStack(void *Stack) {
  const stack_t Ours = {Stack, 0, SignalStackSize};
  if ((currentSignalStack().ss_flags & SS_DISABLE) != 0)
    systemCall(SYS_sigaltstack, &Ours, nullptr);
}

void withdrawSignalStack(const void *Stack) {
  const stack_t None = {nullptr, SS_DISABLE, 0};
  if (currentSignalStack().ss_sp == Stack)
    systemCall(SYS_sigaltstack, &None, nullptr);
}

} // namespace heapprof::rt::os
