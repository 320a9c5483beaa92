//===- Signals.cpp - Signals, below libc ----------------------------------===//

#include "runtime/os/Signals.h"

#include "runtime/os/Process.h"
#include "runtime/os/Syscall.h"

#include <cstring>
#include <ucontext.h>

namespace heapprof::rt::os {

namespace {
/// The kernel's own struct sigaction.
struct KernelAction {
  SignalHandler *Handler;
  uint64_t Flags;
  void *Restorer;
  SignalMask Mask;
};
} // namespace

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
  return systemCall(SYS_rt_tgsigqueueinfo, processId(), threadId(), Signal,
                    Info) == 0;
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
  // sigaddset refuses libc's own signals.
  *reinterpret_cast<SignalMask *>(
      &static_cast<ucontext_t *>(Context)->uc_sigmask) |= maskOf(Signal);
  return true;
}

void dieOfSignal(int Signal, const siginfo_t *Info) {
  const KernelAction Default = {};
  systemCall(SYS_rt_sigaction, Signal, &Default, nullptr, sizeof(SignalMask));
  if (!sendToSelf(Signal, Info))
    systemCall(SYS_tgkill, processId(), threadId(), Signal);
  unblockSignals(maskOf(Signal));
}

void signalMainThread(int Signal) {
  systemCall(SYS_tgkill, processId(), processId(), Signal);
}

/// By this one, glibc has all threads change their user together.
constexpr int UnblockableSignal = 33;
static KernelAction LibcsAction;
static SignalHandler *OurHandler;

bool handleInterrupts(SignalHandler *Handler) {
  if (OurHandler)
    return true;
  if (systemCall(SYS_rt_sigaction, UnblockableSignal, nullptr, &LibcsAction,
                 sizeof(SignalMask)) != 0 ||
      (LibcsAction.Flags & SA_SIGINFO) == 0)
    return false;
  OurHandler = Handler;
  KernelAction Ours = LibcsAction;
  Ours.Handler = [](int Signal, siginfo_t *Info, void *Context) {
    (Info->si_code == SI_QUEUE ? OurHandler : LibcsAction.Handler)(Signal, Info,
                                                                   Context);
  };
  Ours.Mask = ~SignalMask{0};
  return systemCall(SYS_rt_sigaction, UnblockableSignal, &Ours, nullptr,
                    sizeof(SignalMask)) == 0;
}

bool interruptThread(uint32_t Id) {
  siginfo_t Info = {};
  Info.si_code = SI_QUEUE;
  return systemCall(SYS_rt_tgsigqueueinfo, processId(), Id, UnblockableSignal,
                    &Info) != -ESRCH;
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
