//===- Signals.cpp - Stands between signals and the program ---------------===//

#include "runtime/interpose/Signals.h"

#include "runtime/interpose/DumpThread.h"
#include "runtime/interpose/InLibcScope.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/os/Signals.h"
#include "runtime/output/Run.h"
#include "runtime/support/Options.h"
#include "runtime/tracking/Thread.h"

#include <csignal>
#include <utility>

namespace heapprof::rt {

using Action = struct sigaction;
using Handler = void(int, siginfo_t *, void *);
using PlainHandler = void(int);

DECLARE_NEXT(int, sigaction, int, const Action *, Action *);

namespace {
/// What onHandled needs of the program's action, in one word. The kernel keeps
/// the rest. Other actions need no state, so a vfork child can set them freely.
struct ProgramHandler {
  uintptr_t Function : 62;
  uintptr_t TakesInfo : 1;
  uintptr_t OneShot : 1;
};
} // namespace

static constexpr auto OneShotFlag = static_cast<int>(SA_RESETHAND);

static std::atomic<ProgramHandler> ProgramHandlers[NSIG];

static void setDefaultAction(int Signal);

static bool isDumpSignal(int Signal) { return Signal == TheOptions.DumpSignal; }

static bool putOff(int Signal, siginfo_t *Info, void *Context) {
  if (!Thread::isInScope() || !os::putOffSignal(Signal, Info, Context))
    return false;
  Thread::unblockAfterScope(Signal);
  return true;
}

INTERCEPTOR_CODE static void onDumpSignal(int Signal, siginfo_t *Info,
                                          void *Context) {
  // A program that signals itself may expect the profile straight afterwards.
  const bool IsFromItself =
      Info->si_code <= 0 &&
      static_cast<uint32_t>(Info->si_pid) == os::processId();
  if ((IsFromItself || !requestDumpFromThread()) &&
      !putOff(Signal, Info, Context))
    run::dump(run::Occasion::Request);
}

/// Differs from onDumpSignal only in what the program is told.
INTERCEPTOR_CODE static void onIgnored(int Signal, siginfo_t *Info,
                                       void *Context) {
  if (isDumpSignal(Signal))
    onDumpSignal(Signal, Info, Context);
}

INTERCEPTOR_CODE static void onDefault(int Signal, siginfo_t *Info,
                                       void *Context) {
  if (isDumpSignal(Signal)) {
    onDumpSignal(Signal, Info, Context);
    return;
  }
  // Do not wait for the allocator itself, which may be what is stuck.
  if (const Thread *Own = Thread::attached();
      Own && Own->Updating && putOff(Signal, Info, Context))
    return;
  run::dump(run::Occasion::End);
  os::dieOfSignal(Signal, Info);
  // A container's first process does not die of default actions.
  setDefaultAction(Signal);
  run::carryOn();
}

INTERCEPTOR_CODE static void onHandled(int Signal, siginfo_t *Info,
                                       void *Context) {
  // Putting off a real-time signal could change the order of its queue.
  if ((Signal < SIGRTMIN || isDumpSignal(Signal)) &&
      putOff(Signal, Info, Context))
    return;
  if (isDumpSignal(Signal) && isDumpThread()) {
    os::signalMainThread(Signal);
    run::dump(run::Occasion::Request);
    return;
  }
  if (isDumpSignal(Signal))
    run::dump(run::Occasion::Request);

  const ProgramHandler Program = ProgramHandlers[Signal];
  if (Program.OneShot)
    setDefaultAction(Signal);
  arch::restartUpdate(*static_cast<ucontext_t *>(Context));
  {
    const InLibcScope Scope(false);
    const os::InSignalHandler Handling;
    // The kernel, too, passes all three arguments to either kind of handler.
    reinterpret_cast<Handler *>(Program.Function)(Signal, Info, Context);
  }
  // abort is about to restore the default action where we cannot see it.
  if (Signal == SIGABRT)
    run::dump(run::Occasion::MayExit);
}

static bool isOurs(const Action &Set) {
  return Set.sa_sigaction == onDefault || Set.sa_sigaction == onIgnored ||
         Set.sa_sigaction == onHandled;
}

/// What to give the kernel when the program asks for \p Wanted.
static Action forKernel(int Signal, Action Wanted) {
  if (isOurs(Wanted))
    return Wanted;
  if (Wanted.sa_handler != SIG_DFL && Wanted.sa_handler != SIG_IGN) {
    ProgramHandlers[Signal] = {reinterpret_cast<uintptr_t>(Wanted.sa_handler),
                               (Wanted.sa_flags & SA_SIGINFO) != 0,
                               (Wanted.sa_flags & SA_RESETHAND) != 0};
    Wanted.sa_sigaction = onHandled;
    Wanted.sa_flags = (Wanted.sa_flags | SA_SIGINFO) & ~OneShotFlag;
    return Wanted;
  }

  const bool IsDefault = Wanted.sa_handler == SIG_DFL;
  if (!isDumpSignal(Signal) && !(IsDefault && os::killsByDefault(Signal)))
    return Wanted;
  Action Ours = {};
  Ours.sa_sigaction = IsDefault ? onDefault : onIgnored;
  Ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&Ours.sa_mask);
  return Ours;
}

/// The reverse, where \p Program was current along with \p Set.
static Action forProgram(Action Set, ProgramHandler Program) {
  if (Set.sa_sigaction == onHandled) {
    Set.sa_sigaction = reinterpret_cast<Handler *>(Program.Function);
    Set.sa_flags &= Program.TakesInfo ? ~0 : ~SA_SIGINFO;
    Set.sa_flags |= Program.OneShot ? OneShotFlag : 0;
  } else if (isOurs(Set)) {
    const bool IsDefault = Set.sa_sigaction == onDefault;
    Set = {};
    Set.sa_handler = IsDefault ? SIG_DFL : SIG_IGN;
  }
  return Set;
}

static void setDefaultAction(int Signal) {
  const Action Ours = forKernel(Signal, {});
  NEXT(sigaction)(Signal, &Ours, nullptr);
}

/// Takes over an action that was set without our knowledge.
static void adopt(int Signal) {
  Action Set;
  NEXT(sigaction)(Signal, nullptr, &Set);
  if (const Action Ours = forKernel(Signal, Set);
      Ours.sa_handler != Set.sa_handler)
    NEXT(sigaction)(Signal, &Ours, nullptr);
}

void startSignals() {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (os::killsByDefault(Signal) || isDumpSignal(Signal))
      adopt(Signal);
}

void stopSignals() {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (Action Set;
        NEXT(sigaction)(Signal, nullptr, &Set) == 0 && isOurs(Set)) {
      Set = forProgram(Set, ProgramHandlers[Signal]);
      NEXT(sigaction)(Signal, &Set, nullptr);
    }
}

static bool isSignal(int Number) { return Number > 0 && Number < NSIG; }

REPLACEMENT(int, sigaction, int Signal, const Action *New, Action *Old) {
  if (!isSignal(Signal))
    return NEXT(sigaction)(Signal, New, Old);
  const ProgramHandler Before = ProgramHandlers[Signal];
  const Action Ours = New ? forKernel(Signal, *New) : Action();
  const int Result = NEXT(sigaction)(Signal, New ? &Ours : nullptr, Old);
  if (Result == 0 && Old)
    *Old = forProgram(*Old, Before);
  return Result;
}

/// These each choose their own flags, so libc is left to set the action.
static PlainHandler *setHandler(PlainHandler *(*Set)(int, PlainHandler *),
                                int Signal, PlainHandler *New) {
  if (!isSignal(Signal))
    return Set(Signal, New);
  const ProgramHandler Before = ProgramHandlers[Signal];
  Action Old = {};
  Old.sa_handler = Set(Signal, New);
  if (Old.sa_handler != SIG_ERR)
    adopt(Signal);
  return forProgram(Old, Before).sa_handler;
}

#define SET_HANDLER(Name)                                                      \
  INTERCEPTOR(PlainHandler *, Name, int Signal, PlainHandler *New) {           \
    return setHandler(NEXT(Name), Signal, New);                                \
  }

SET_HANDLER(signal)
SET_HANDLER(bsd_signal)
SET_HANDLER(ssignal)
SET_HANDLER(sysv_signal)
SET_HANDLER(__sysv_signal)
SET_HANDLER(sigset)

/// A thread has our alternate stack whenever it has none of its own, so that a
/// stack overflow leaves a profile too.
INTERCEPTOR(int, sigaltstack, const stack_t *New, stack_t *Old) {
  const int Result = NEXT(sigaltstack)(New, Old);
  const Thread *Own = Thread::attached();
  if (Result != 0 || !Own || !Own->SignalStack)
    return Result;
  if (Old && Old->ss_sp == Own->SignalStack)
    *Old = {nullptr, SS_DISABLE, 0};
  if (New)
    os::offerSignalStack(Own->SignalStack);
  return 0;
}

} // namespace heapprof::rt
