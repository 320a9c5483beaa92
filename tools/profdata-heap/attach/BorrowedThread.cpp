//===- BorrowedThread.cpp - Calls on another process's thread -------------===//

#include "tools/profdata-heap/attach/BorrowedThread.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace heapprof::attach;

constexpr uint64_t PlaceSize = 4096;
/// With PTRACE_O_TRACESYSGOOD, the status of a stop at a system call.
constexpr int AtSystemCall = SIGTRAP | 0x80;

static bool isTrap(int Status) { return Status >> 8 == PTRACE_EVENT_STOP; }
static bool isSignal(int Status) { return Status < NSIG; }

BorrowedThread::BorrowedThread(const Process &Target, pid_t Id,
                               uint64_t TrampolineAddress)
    : Target(Target), Id(Id), TrampolineAddress(TrampolineAddress) {
  // Ctrl-Z would hold the thread as well.
  sigset_t Stops;
  sigemptyset(&Stops);
  sigaddset(&Stops, SIGTSTP);
  pthread_sigmask(SIG_BLOCK, &Stops, &OurSignalMask);
}

std::optional<int> BorrowedThread::wait() {
  // The process may be our child, whose end is for someone else to collect.
  siginfo_t Info = {};
  const auto Wait = [&](int Flags) {
    return sys::RetryAfterSignal(-1, waitid, P_PID, Id, &Info,
                                 Flags | __WALL) == 0;
  };
  if (!Wait(WEXITED | WSTOPPED | WNOWAIT) || Info.si_code != CLD_TRAPPED) {
    if (Id != Target.id() ||
        ThreadStatus(Id).number("PPid") != static_cast<uint64_t>(getpid()))
      Wait(WEXITED | WNOHANG);
    IsTraced = false;
    return std::nullopt;
  }
  const int Status = Info.si_status;
  Wait(WSTOPPED | WNOHANG);
  if (Status >> 8 != PTRACE_EVENT_EXIT)
    return Status;
  ptrace(PTRACE_DETACH, Id, nullptr, nullptr);
  IsTraced = false;
  return std::nullopt;
}

BorrowedThread::Outcome BorrowedThread::stop() {
  // The end of a main thread is otherwise not reported while others live.
  constexpr long Options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXIT;
  if (ptrace(PTRACE_SEIZE, Id, nullptr, Options) != 0)
    return errno == ESRCH ? Outcome::Unavailable : Outcome::Refused;
  IsTraced = true;
  ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr);
  const std::optional<int> Status = wait();
  std::optional<Registers> General = Status ? Registers::of(Id) : std::nullopt;
  if (!General)
    return Outcome::Unavailable;
  General->restartIfFailed();
  General->storeIn(Id);
  Signal = isSignal(*Status) ? *Status : 0;
  uint64_t Mask = 0;
  std::optional<SavedState> State;
  if (isTrap(*Status) && (*Status & 0xff) == SIGTRAP &&
      ptrace(PTRACE_GETSIGMASK, Id, sizeof Mask, &Mask) == 0)
    State = SavedState::of(Id, *General, Mask);
  if (!State)
    return Outcome::Unavailable;
  Original = std::move(*State);
  return Outcome::Stopped;
}

BorrowedThread::~BorrowedThread() {
  if (IsTraced && Frame != 0) {
    // Until the last of these, the thread would still return through the frame.
    Original.restoreVectors(Id);
    ptrace(PTRACE_SETSIGMASK, Id, sizeof(uint64_t), &Original.SignalMask);
    Original.General.storeIn(Id);
    // It must not be taken for a signal's frame later.
    Target.writeBytes(Frame, std::string(512, '\0'));
  }
  // This fails only if the thread has been killed, which is then reported.
  if (IsTraced &&
      ptrace(PTRACE_DETACH, Id, nullptr, static_cast<long>(Signal)) != 0)
    wait();
  pthread_sigmask(SIG_SETMASK, &OurSignalMask, nullptr);
}

static uint64_t placeOf(const Registers &Original) {
  return alignDown(Original.endOfFreeStack() - PlaceSize, 16);
}

uint64_t BorrowedThread::place(StringRef Bytes) const {
  Target.writeBytes(placeOf(registers()), Bytes.take_front(PlaceSize));
  return placeOf(registers());
}

bool BorrowedThread::runOn(bool ToTrap) {
  for (long Passed = 0;;) {
    // Any other stop cancels the request.
    if (ToTrap)
      ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr);
    ptrace(ToTrap ? PTRACE_CONT : PTRACE_SYSCALL, Id, nullptr, Passed);
    const std::optional<int> Status = wait();
    if (!Status || (ToTrap ? isTrap(*Status) : *Status == AtSystemCall))
      return Status.has_value();
    // After a SIGSTOP the call goes on, and the thread stops once it is let go.
    Passed = isSignal(*Status) ? *Status : 0;
  }
}

std::optional<uint64_t>
BorrowedThread::call(uint64_t Function, ArrayRef<uint64_t> Arguments,
                     function_ref<bool(const SystemCall &)> GivesUpAt) {
  uint64_t At = 0;
  const std::string Bytes =
      Original.toSignalFrame(placeOf(registers()), TrampolineAddress, At);
  Registers Calling = registers();
  Calling.call(Function, Arguments, At, TrampolineAddress);
  if (!IsTraced || !Target.writeBytes(At, Bytes) || !Calling.storeIn(Id))
    return std::nullopt;
  Frame = At;
  const uint64_t All = ~uint64_t{0};
  ptrace(PTRACE_SETSIGMASK, Id, sizeof All, &All);
  SavedState::resetVectors(Id);

  for (bool IsFirst = true; runOn(/*ToTrap=*/false); IsFirst = false) {
    std::optional<Registers> Now = Registers::of(Id);
    if (!Now)
      continue;
    const bool HasReturned =
        Now->programCounter() == TrampolineAddress + Trampoline.size();
    if (!HasReturned && !(IsFirst && GivesUpAt &&
                          GivesUpAt(Now->systemCall().value_or(SystemCall()))))
      continue;
    // Only from the kind of stop that it began in can a thread be made to
    // resume its system call, or to take a signal as it would have.
    const uint64_t Result = Now->result();
    Now->divert(Id, Frame, TrampolineAddress);
    if (runOn(/*ToTrap=*/true) && HasReturned)
      return Result;
    break;
  }
  return std::nullopt;
}
