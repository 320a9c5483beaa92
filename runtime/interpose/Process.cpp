//===- Process.cpp - Calls that end, copy or confine the process ----------===//
//
// exit, quick_exit and fork itself need no interceptor: they run handlers.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/DumpThread.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Mmap.h"
#include "runtime/interpose/Threads.h"
#include "runtime/os/File.h"
#include "runtime/output/Run.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/tracking/Accounts.h"

#include <cerrno>
#include <cstdarg>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/types.h>

namespace heapprof::rt {

INTERCEPTOR(void, _exit, int Status) {
  run::dump(run::Occasion::End);
  NEXT(_exit)(Status);
}

REPLACEMENT(void, _Exit, int Status) { heapprof__exit(Status); }

INTERCEPTOR(int, prctl, int Option, long A, long B, long C, long D) {
  if (Option == PR_SET_SECCOMP)
    os::noteSandbox();
  const int Result = NEXT(prctl)(Option, A, B, C, D);
  if (Option == PR_SET_NAME && Result == 0)
    noteThreadName(pthread_self(), reinterpret_cast<const char *>(A));
  return Result;
}

INTERCEPTOR(long, syscall, long Number, long A, long B, long C, long D, long E,
            long F) {
  if (Number == SYS_seccomp ||
      (Number == SYS_prctl && static_cast<int>(A) == PR_SET_SECCOMP))
    os::noteSandbox();
  // This is how a forked child leaves when it is to do nothing at all.
  if (Number == SYS_exit_group && TheAccounts.anyAreOwn())
    run::dump(run::Occasion::End);
  const auto Call = [=]() __attribute__((always_inline)) {
    return NEXT(syscall)(Number, A, B, C, D, E, F);
  };
  switch (Number) {
  case SYS_mmap:
    return trackMap(B, static_cast<int>(C), static_cast<int>(D),
                    arch::Frame::ofCaller(), Call);
  case SYS_mremap:
    return trackRemap(A, B, C, static_cast<int>(D), arch::Frame::ofCaller(),
                      Call);
  case SYS_munmap:
    noteUnmapping(pagesAt(A, B));
    return Call();
  default:
    return Call();
  }
}

using Strings = char *const *;

template <typename... Ts>
[[gnu::always_inline]] static inline int execute(int (*Exec)(Ts...),
                                                 Ts... Arguments) {
  const bool Ended = run::dump(run::Occasion::End);
  const int Result = Exec(Arguments...);
  if (Ended)
    run::carryOn();
  return Result;
}

/// A shell searches PATH by trying to execute a file in each folder. Those
/// attempts are worth no dump.
static bool isMissing(const char *Path) {
  return os::kindOfFile(Path) == os::FileKind::Missing;
}

INTERCEPTOR(int, execv, const char *Path, Strings Arguments) {
  if (isMissing(Path))
    return NEXT(execv)(Path, Arguments);
  return execute(NEXT(execv), Path, Arguments);
}

INTERCEPTOR(int, execvp, const char *Name, Strings Arguments) {
  return execute(NEXT(execvp), Name, Arguments);
}

INTERCEPTOR(int, execve, const char *Path, Strings Arguments,
            Strings Variables) {
  if (isMissing(Path))
    return NEXT(execve)(Path, Arguments, Variables);
  return execute(NEXT(execve), Path, Arguments, Variables);
}

INTERCEPTOR(int, execvpe, const char *Name, Strings Arguments,
            Strings Variables) {
  return execute(NEXT(execvpe), Name, Arguments, Variables);
}

INTERCEPTOR(int, fexecve, int File, Strings Arguments, Strings Variables) {
  return execute(NEXT(fexecve), File, Arguments, Variables);
}

INTERCEPTOR(int, execveat, int Folder, const char *Path, Strings Arguments,
            Strings Variables, int Flags) {
  return execute(NEXT(execveat), Folder, Path, Arguments, Variables, Flags);
}

/// Calls \p Exec with an array of \p First and what follows it, up to a null.
template <typename Function>
[[gnu::always_inline]] static inline int withArray(char *First, va_list &Rest,
                                                   Function Exec) {
  va_list Ahead;
  va_copy(Ahead, Rest);
  size_t Count = 1;
  for (const char *Next = First; Next; Next = va_arg(Ahead, char *))
    ++Count;
  va_end(Ahead);

  auto *Array = static_cast<char **>(__builtin_alloca(Count * sizeof(char *)));
  Array[0] = First;
  for (size_t Index = 1; Index < Count; ++Index)
    Array[Index] = va_arg(Rest, char *);
  return Exec(Array);
}

#define EXEC_WITH_LIST(Name, Call)                                             \
  REPLACEMENT(int, Name, const char *Path, char *First, ...) {                 \
    va_list Rest;                                                              \
    va_start(Rest, First);                                                     \
    const int Result =                                                         \
        withArray(First, Rest, [&](Strings Array) { return Call; });           \
    va_end(Rest);                                                              \
    return Result;                                                             \
  }

// NOLINTBEGIN(*-avoid-variadic-functions)
EXEC_WITH_LIST(execl, heapprof_execv(Path, Array))
EXEC_WITH_LIST(execlp, heapprof_execvp(Path, Array))
EXEC_WITH_LIST(execle, heapprof_execve(Path, Array, va_arg(Rest, Strings)))
// NOLINTEND(*-avoid-variadic-functions)

// A fork handler cannot start a thread: the allocator may still be locked.

INTERCEPTOR(pid_t, fork) {
  const pid_t Child = NEXT(fork)();
  if (Child == 0)
    startDumpThread();
  return Child;
}

INTERCEPTOR(int, daemon, int KeepFolder, int KeepFiles) {
  // The parent leaves by libc's own _exit.
  run::dump(run::Occasion::MayExit);
  const int Result = NEXT(daemon)(KeepFolder, KeepFiles);
  startDumpThread();
  return Result;
}

#ifndef HEAPPROF_PRELOAD
/// Without MCL_ONFAULT, the kernel would try to fill the whole shadow.
INTERCEPTOR(int, mlockall, int Flags) {
  const int Result = NEXT(mlockall)(Flags != 0 ? Flags | MCL_ONFAULT : 0);
  if (Result != 0 && errno == ENOMEM)
    say("warning: mlockall failed, as the access counters exceed its limit; "
        "run with `ulimit -l unlimited`");
  return Result;
}
#endif

} // namespace heapprof::rt
