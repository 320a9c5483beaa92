//===- SafePoints.cpp - Where a thread may be given a call ----------------===//

#include "tools/profdata-heap/attach/SafePoints.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <csignal>
#include <cstring>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/syscall.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;

/// The stack that a call may need, with its signal frame.
constexpr uint64_t StackNeeded = uint64_t{48} << 10;
/// No signal handler is thought to use more than this.
constexpr uint64_t StackSearched = uint64_t{256} << 10;

static bool isAnyOf(const SystemCall &Call,
                    std::initializer_list<long> Numbers) {
  return is_contained(Numbers, commonNumberOf(Call.Number));
}

bool attach::mayWaitForAllocator(const SystemCall &Call) {
  // Locks use this operation. Condition variables, semaphores and joins do not.
  // A call that has been resumed still has its arguments.
  return isAnyOf(Call, {SYS_futex, SYS_restart_syscall}) &&
         static_cast<int>(Call.Arguments[1]) == FUTEX_WAIT_PRIVATE;
}

bool attach::resumesExactly(const SystemCall &Call) {
  if (isAnyOf(Call, {SYS_epoll_pwait}))
    return static_cast<int>(Call.Arguments[3]) <= 0;
  if (isAnyOf(Call, {SYS_rt_sigtimedwait}))
    return Call.Arguments[2] == 0;
  return isAnyOf(Call, {SYS_futex, SYS_restart_syscall, SYS_nanosleep,
                        SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6, SYS_wait4,
                        SYS_waitid, SYS_rt_sigsuspend});
}

bool attach::mayBeCutShort(const SystemCall &Call) {
  if (isAnyOf(Call, {SYS_recvfrom}))
    return (Call.Arguments[3] & MSG_WAITALL) != 0;
  if (isAnyOf(Call, {SYS_recvmsg}))
    return (Call.Arguments[2] & MSG_WAITALL) != 0;
  return isAnyOf(Call, {SYS_write, SYS_writev, SYS_sendto, SYS_sendmsg});
}

/// glibc's allocator does read a file of /proc, and others sleep or yield.
static bool isNeverMadeByAllocator(const SystemCall &Call) {
  return isAnyOf(Call, {SYS_write, SYS_writev, SYS_readv, SYS_pread64,
                        SYS_pwrite64, SYS_sendto, SYS_sendmsg, SYS_recvfrom,
                        SYS_recvmsg, SYS_accept, SYS_accept4, SYS_ppoll,
                        SYS_pselect6, SYS_epoll_pwait, SYS_io_uring_enter});
}

SafePoints::SafePoints(const Process &Target, ArrayRef<Module> Modules)
    : Target(Target) {
  for (const Module &Each : Modules) {
    const auto Defines = [&](StringRef Name) {
      return Each.addressOf(Name) != 0;
    };
    if (Defines("_rtld_global"))
      Loader = Each;
    // tcmalloc walks the stack, and a runtime of ours also defines malloc.
    if (any_of(ArrayRef<StringRef>{"_rtld_global", "malloc",
                                   "_Unwind_Backtrace", "unw_backtrace"},
               Defines))
      Sensitive.push_back(Each);
  }
  for (const Mapping &Each : Target.mappings())
    if (Each.Name == "[vdso]")
      Vdso = Each;
}

bool SafePoints::isSensitive(uint64_t Code) const {
  return Vdso.contains(Code) || any_of(Sensitive, [&](const Module &Each) {
           return Each.contains(Code);
         });
}

bool SafePoints::isInOwnCode(const Registers &At) const {
  const std::optional<SystemCall> Call = At.systemCall();
  if (!Call)
    return !isSensitive(At.programCounter());
  return At.wasInterrupted() ? !mayWaitForAllocator(*Call)
                             : isNeverMadeByAllocator(*Call);
}

bool SafePoints::hasInterruptedSensitiveCode(const BorrowedThread &Thread,
                                             const Mapping &Stack) const {
  const uint64_t Begin = alignDown(Thread.registers().stackPointer(), 8);
  std::vector<uint64_t> Words(std::min(Stack.End - Begin, StackSearched) / 8);
  Target.readBytes(Begin, Words.data(), Words.size() * 8);
  // While a handler runs, its signal is blocked.
  return any_of(findSignalFrames(Words, Begin), [&](const Interruption &Each) {
    return Each.SignalMask != Thread.signalMask() &&
           isSensitive(Each.ProgramCounter);
  });
}

std::vector<pid_t> SafePoints::holdersOfLoader() const {
  // Its layout is private, but its locks are recursive pthread mutexes.
  std::vector<pid_t> Holders;
  for (const ELF::Elf64_Phdr &Segment : Loader
                                            ? Loader->segments(ELF::PT_LOAD)
                                            : std::vector<ELF::Elf64_Phdr>()) {
    if ((Segment.p_flags & ELF::PF_W) == 0)
      continue;
    std::string Data(std::min(Segment.p_memsz, StackSearched), '\0');
    Target.readBytes(alignDown(Segment.p_vaddr, 8), Data.data(), Data.size());
    pthread_mutex_t Mutex;
    for (size_t At = 0; At + sizeof Mutex <= Data.size(); At += 8) {
      std::memcpy(&Mutex, &Data[At], sizeof Mutex);
      const auto &Fields = Mutex.__data;
      if (Fields.__kind == PTHREAD_MUTEX_RECURSIVE && Fields.__nusers == 1 &&
          is_contained({1, 2}, Fields.__lock) && Fields.__count != 0 &&
          Fields.__owner > 0)
        Holders.push_back(Fields.__owner);
    }
  }
  return Holders;
}

bool SafePoints::waitsForLoader(const BorrowedThread &Thread,
                                const SystemCall &Call) const {
  if (Call.Number != SYS_futex || !mayWaitForAllocator(Call) || !Loader ||
      !Loader->contains(Call.Arguments[0]))
    return false;
  // The last is its ID in its own namespace.
  const ThreadStatus Status(Thread.id());
  const StringRef Ids = Status.text("NSpid");
  pid_t Own = Thread.id();
  to_integer(Ids.substr(Ids.rfind('\t') + 1), Own);
  return !is_contained(holdersOfLoader(), Own);
}

StringRef SafePoints::obstacle(const BorrowedThread &Thread, Needs What) const {
  const Registers &At = Thread.registers();
  // Only libc and the runtime block the signals that libc keeps for itself.
  constexpr uint64_t OfLibc = uint64_t{3} << 31;
  if ((Thread.signalMask() & OfLibc) == OfLibc ||
      (What == Needs::AllocatorAndLoader && !isInOwnCode(At)))
    return "its threads are waiting for a lock, or may be within malloc";
  if (What == Needs::AllocatorAndLoader && !holdersOfLoader().empty())
    return "it is loading a library";

  // glibc keeps a thread's descriptor at the top of its stack.
  const std::vector<Mapping> Mappings = Target.mappings();
  const auto Stack = find_if(Mappings, [&](const Mapping &Each) {
    return Each.contains(At.stackPointer());
  });
  if (Stack == Mappings.end() ||
      (Stack->Name != "[stack]" &&
       (!Stack->contains(At.threadPointer()) ||
        At.stackPointer() - Stack->Begin < StackNeeded)))
    return "its threads run on fibers, or have too little stack left";
  if (What == Needs::AllocatorAndLoader &&
      hasInterruptedSensitiveCode(Thread, *Stack))
    return "it is in a signal handler that may have interrupted malloc";
  return "";
}
