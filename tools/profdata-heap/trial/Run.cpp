//===- Run.cpp - Run the program once -------------------------------------===//

#include "tools/profdata-heap/trial/Run.h"
#include "llvm/Support/Errno.h"
#include <chrono>
#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::trial;
using namespace std::chrono_literals;

using Clock = std::chrono::steady_clock;

/// This selects the children and the traced threads of the calling thread.
constexpr int OwnTasks = __WALL | __WNOTHREAD;

const char *trial::nameOf(Hints Mode) {
  constexpr const char *Names[] = {"on", "off", "stats"};
  return Names[static_cast<size_t>(Mode)];
}

static uint64_t nanosecondsOf(const timeval &Time) {
  return (Time.tv_sec * 1'000'000 + Time.tv_usec) * 1000;
}

/// Returns the peak in \p Usage if it is clearly above what any child of ours
/// starts with, which a child that does nothing shows.
static std::optional<uint64_t> peakIfNotInherited(const rusage &Usage) {
  constexpr long MarginKiB = 2048;
  const pid_t Idle = fork();
  if (Idle == 0)
    _exit(0);
  rusage Inherited = {};
  if (Idle < 0 || wait4(Idle, nullptr, 0, &Inherited) < 0 ||
      Usage.ru_maxrss <= Inherited.ru_maxrss + MarginKiB)
    return std::nullopt;
  return Usage.ru_maxrss * 1024;
}

/// Waits for a byte on \p Channel, and answers with errno if the exec fails.
[[noreturn]] static void becomeProgram(const char *Path, char *const *Argv,
                                       const Streams &IO, int Output,
                                       int Channel) {
  // The program must not run on unseen if we are killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  char Go = 0;
  if (read(Channel, &Go, 1) == 1 && dup2(IO.input(), STDIN_FILENO) >= 0 &&
      dup2(Output, STDOUT_FILENO) >= 0 && dup2(IO.log(), STDERR_FILENO) >= 0)
    execvp(Path, Argv);
  const int Code = errno;
  send(Channel, &Code, sizeof Code, MSG_NOSIGNAL);
  _exit(127);
}

/// Gives the remaining processes a moment to end, as a server needs that its
/// wrapper has just killed. Returns whether they all did.
static bool waitForStragglers(Tracer &Watcher) {
  const Clock::time_point Deadline = Clock::now() + 500ms;
  while (Clock::now() < Deadline) {
    int Status = 0;
    const pid_t Thread = waitpid(-1, &Status, OwnTasks | WNOHANG);
    if (Thread < 0)
      return true;
    if (Thread == 0)
      std::this_thread::sleep_for(1ms);
    else
      Watcher.handle(Thread, Status);
  }
  return false;
}

static std::error_code supervise(const Program &P, bool Trace,
                                 const Streams &IO, int Output,
                                 RunResult &Result) {
  std::vector<char *> Argv(P.Words.size() + 1);
  for (auto [Word, Arg] : zip_first(P.Words, Argv))
    Arg = const_cast<char *>(Word.c_str());
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errnoAsErrorCode();
  const Descriptor Ours(Ends[0]);
  const Descriptor Theirs(Ends[1]);

  const pid_t Child = fork();
  if (Child < 0)
    return errnoAsErrorCode();
  if (Child == 0) {
    close(Ours.get());
    becomeProgram(P.Path.c_str(), Argv.data(), IO, Output, Theirs.get());
  }
  if (Trace)
    Result.TraceError = Tracer::attach(Child);

  Tracer Watcher;
  rusage Usage = {};
  const Clock::time_point Start = Clock::now();
  send(Ours.get(), "", 1, MSG_NOSIGNAL);
  for (pid_t Thread = 0; Thread != Child || WIFSTOPPED(Result.Status);) {
    Thread =
        sys::RetryAfterSignal(-1, wait4, -1, &Result.Status, OwnTasks, &Usage);
    if (Thread < 0)
      return errnoAsErrorCode();
    Watcher.handle(Thread, Result.Status);
  }
  Result.WallNs = (Clock::now() - Start) / 1ns;
  Result.CpuNs = nanosecondsOf(Usage.ru_utime) + nanosecondsOf(Usage.ru_stime);

  if (int Code = 0; recv(Ours.get(), &Code, sizeof Code, MSG_DONTWAIT) > 0)
    return {Code, std::generic_category()};
  Result.LeftProcesses = !waitForStragglers(Watcher);
  Result.Processes = Watcher.ended();
  Result.Stops = Watcher.stops();
  if (Result.Processes.empty())
    Result.UntracedPeakBytes = peakIfNotInherited(Usage);
  return {};
}

Expected<RunResult> trial::runOnce(const Program &P, Hints Mode, bool Trace,
                                   Streams &IO) {
  if (Error E = IO.reset())
    return E;
  setenv("HEAPPROF_HINTS", nameOf(Mode), /*replace=*/1);
  // If our parent ignored this signal, there would be no status to wait for.
  signal(SIGCHLD, SIG_DFL);

  // Each run has a thread of its own, whose end lets go of any process that the
  // program has left behind.
  RunResult Result;
  std::error_code Code;
  const int Output = Mode == Hints::Stats ? IO.log() : IO.discard();
  std::thread([&] { Code = supervise(P, Trace, IO, Output, Result); }).join();
  if (Code)
    return createStringError("cannot run '" + P.Path + "': " + Code.message());
  return Result;
}
