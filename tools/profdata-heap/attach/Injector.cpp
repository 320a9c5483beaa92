//===- Injector.cpp - Finds a thread that can make a call -----------------===//

#include "tools/profdata-heap/attach/Injector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace heapprof::attach;
using namespace std::chrono_literals;

constexpr StringLiteral Sleeps = "voluntary_ctxt_switches";

/// Puts the trampoline between the end of some module's code and the end of its
/// page, where it stays. Returns 0 if it cannot.
static uint64_t placeTrampoline(const Process &Target) {
  const std::vector<Module> Modules = Module::listOf(Target);
  // The executable and libc are never unloaded.
  const uint64_t Entry = entryPointOf(Target);
  for (const Module &Each : Modules) {
    if (!Each.contains(Entry) && Each.addressOf("gnu_get_libc_version") == 0)
      continue;
    for (const ELF::Elf64_Phdr &Segment : Each.segments(ELF::PT_LOAD)) {
      const uint64_t End = Segment.p_vaddr + Segment.p_memsz;
      const uint64_t Place = alignTo(End, 4);
      if ((Segment.p_flags & ELF::PF_X) != 0 &&
          Place + Trampoline.size() <= alignTo(End, getpagesize()) &&
          Target.writeBytes(Place, Trampoline))
        return Place;
    }
  }
  return 0;
}

Expected<Injector> Injector::create(const Process &Target,
                                    bool IgnoresSeccomp) {
  if (Target.isStopped())
    return Target.error(IsStopped);
  const ThreadStatus Ours(getpid());
  for (const pid_t Thread : Target.threads()) {
    const ThreadStatus Status(Thread);
    // A filter that we have too is that of a container, and is lenient.
    if (!IgnoresSeccomp &&
        (Status.number("Seccomp") == 1 ||
         Status.number("Seccomp_filters") > Ours.number("Seccomp_filters")))
      return Target.error(
          "has a seccomp filter, which might kill it for the profiler's system "
          "calls; pass --ignore-seccomp if it allows clone, membarrier, "
          "memfd_create and mprotect, as Docker's default does");
    if (Status.text("x86_Thread_features").contains("shstk"))
      return Target.error(
          "has a shadow stack, which lets no call be injected; "
          "start it with GLIBC_TUNABLES=glibc.cpu.hwcaps=-SHSTK");
  }
  const uint64_t Address = placeTrampoline(Target);
  if (Address == 0)
    return Target.error("cannot be given a call, as its code cannot be written "
                        "through /proc; the kernel may have been booted with "
                        "proc_mem.force_override");
  return Injector(Target, Address);
}

/// The system call in which a thread is blocked, if it is.
static std::optional<SystemCall> waitOf(pid_t Thread) {
  const std::string Line = readProcFile(Thread, "syscall");
  SmallVector<StringRef> Fields;
  SplitString(Line, Fields);
  SystemCall Call;
  if (Fields.size() <= Call.Arguments.size() ||
      !to_integer(Fields[0], Call.Number))
    return std::nullopt;
  for (auto [Argument, Text] : zip_first(Call.Arguments, drop_begin(Fields)))
    to_integer(Text, Argument);
  return Call;
}

bool Injector::isInSameWait(pid_t Thread, const ThreadStatus &Status) const {
  const auto Last = SleepsAtCall.find(Thread);
  return Last != SleepsAtCall.end() && Status.text("State").starts_with("S") &&
         Status.number(Sleeps) == Last->second;
}

bool Injector::hasSleptSinceLastCall() const {
  return all_of(Target.threads(), [&](pid_t Thread) {
    const ThreadStatus Status(Thread);
    return !Status.isAlive() || isInSameWait(Thread, Status);
  });
}

std::vector<pid_t> Injector::candidates(Needs What, Clock::duration Waited) {
  std::vector<pid_t> Idle;
  std::vector<pid_t> Running;
  std::vector<pid_t> Disturbed;
  std::vector<pid_t> DisturbedAgain;
  std::vector<pid_t> CutShort;
  for (const pid_t Thread : Target.threads()) {
    const ThreadStatus Status(Thread);
    const StringRef State = Status.text("State").take_front();
    const std::optional<SystemCall> Wait = waitOf(Thread);
    if (State == "T")
      Obstacle = "it is stopped";
    else if (State == "D")
      Obstacle = "it is in a wait that cannot be interrupted";
    else if (!Status.isAlive())
      continue;
    else if (!Wait)
      Running.push_back(Thread);
    else if (What == Needs::AllocatorAndLoader && mayWaitForAllocator(*Wait))
      Obstacle = "its threads are waiting for a lock";
    else if (resumesExactly(*Wait))
      Idle.push_back(Thread);
    else if (mayBeCutShort(*Wait))
      CutShort.push_back(Thread);
    else
      (isInSameWait(Thread, Status) ? DisturbedAgain : Disturbed)
          .push_back(Thread);
  }
  // These may never be given a call, and must still be seen to sleep on.
  for (const pid_t Thread : CutShort)
    SleepsAtCall[Thread] = ThreadStatus(Thread).number(Sleeps);
  append_range(Idle, Running);
  if (Waited >= 100ms)
    append_range(Idle, Disturbed);
  // A timeout that is started again and again would never end.
  if (Waited >= 300ms)
    append_range(Idle, DisturbedAgain);
  if (Waited >= 400ms)
    append_range(Idle, CutShort);
  return Idle;
}

Error Injector::checkRefusal(pid_t Thread) {
  const auto Tracer =
      static_cast<pid_t>(ThreadStatus(Thread).number("TracerPid"));
  // The thread may be ending, or another tool may have just let it go.
  constexpr unsigned MaxRefusals = 100;
  if (Tracer == 0)
    return ++RefusalsInARow >= MaxRefusals ? Target.refusal()
                                           : Error::success();
  const ThreadStatus Other(Tracer);
  if (!Other.isAlive() ||
      Other.text("Name") == ThreadStatus(getpid()).text("Name"))
    return Error::success();
  return Target.error("is being traced by process " + Twine(Tracer) + " (" +
                      Other.text("Name") + "); detach that first");
}

Expected<bool> Injector::tryThread(pid_t Id, const SafePoints &Points,
                                   Needs What, Work Do) {
  BorrowedThread Thread(Target, Id, TrampolineAddress);
  const BorrowedThread::Outcome Outcome = Thread.stop();
  if (Outcome == BorrowedThread::Outcome::Refused)
    if (Error E = checkRefusal(Id))
      return E;
  if (Outcome != BorrowedThread::Outcome::Stopped || Target.hasEnded())
    return false;
  RefusalsInARow = 0;
  const Clock::time_point Stopped = Clock::now();
  if (const StringRef Why = Points.obstacle(Thread, What); !Why.empty()) {
    Obstacle = Why;
    return false;
  }
  if (!Do(Thread, Points))
    return false;
  if (Thread.registers().wasInterrupted())
    SleepsAtCall[Id] = ThreadStatus(Id).number(Sleeps) + 1;
  TimeOfLastCall = Clock::now() - Stopped;
  return true;
}

Error Injector::run(Needs What, std::chrono::seconds Patience, Work Do,
                    function_ref<bool()> IsMoot) {
  const Clock::time_point Start = Clock::now();
  const SafePoints Points(Target, Module::listOf(Target));
  Obstacle = "its threads are busy with the profiler's own work";
  // A thread that does little but allocate is seldom outside the allocator, and
  // on a busy machine each look at it is slow.
  constexpr unsigned EnoughLooks = 5000;
  unsigned Looks = 0;
  std::vector<pid_t> Untried;
  while (!IsMoot || !IsMoot()) {
    const Clock::duration Waited = Clock::now() - Start;
    if (Target.hasEnded())
      return IsMoot && IsMoot() ? Error::success() : Target.error("has ended");
    if (Waited > Patience * (Looks != 0 && Looks < EnoughLooks ? 10 : 1))
      return Target.error(
          "has had no thread that could safely be given a call for " +
          Twine(Waited / 1s) + " s: " + Obstacle);
    if (Untried.empty()) {
      std::this_thread::sleep_for(200us);
      Untried = candidates(What, Waited);
      continue;
    }
    ++Looks;
    Expected<bool> IsDone = tryThread(Untried.front(), Points, What, Do);
    if (!IsDone || *IsDone)
      return IsDone.takeError();
    Untried.erase(Untried.begin());
  }
  return Error::success();
}
