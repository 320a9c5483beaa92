//===- Recording.cpp - Records a process that is already running ----------===//
//
// The process is traced only for the moments of a call, so a debugger or `top`
// can look at it in between.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/attach/Recording.h"
#include "tools/profdata-heap/attach/RemoteRuntime.h"
#include "tools/profdata-heap/record/Environment.h"
#include "tools/profdata-heap/record/ProfilePath.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;
using namespace std::chrono_literals;

static void say(const Twine &Message) {
  errs() << (ToolName + ": " + Message + "\n").str();
  // Nobody may be reading any more.
  errs().clear_error();
}

/// The room that a limit of /proc/PID/limits leaves above a size of its status.
static uint64_t roomUnder(const Process &Target, StringRef Limit,
                          StringRef Size) {
  const pid_t Thread = Target.anyThread();
  const std::string Limits = readProcFile(Thread, "limits");
  uint64_t Most = 0;
  if (StringRef(Limits).split(Limit).second.ltrim().consumeInteger(10, Most))
    return UINT64_MAX;
  return Most - std::min(Most, ThreadStatus(Thread).number(Size) << 10);
}

/// Whether new mappings may count against its `ulimit -l`. They do after
/// mlockall(MCL_FUTURE), which /proc does not tell from other locking.
static bool isBoundByLockLimit(const Process &Target) {
  const pid_t Thread = Target.anyThread();
  const ThreadStatus Status(Thread);
  uint64_t Capabilities = 0;
  to_integer(Status.text("CapEff"), Capabilities, 16);
  // The capability counts only in the first user namespace, which has all IDs.
  const bool IsExempt =
      (Capabilities & CAP_TO_MASK(CAP_IPC_LOCK)) != 0 &&
      StringRef(readProcFile(Thread, "uid_map")).contains("4294967295");
  return Status.number("VmLck") != 0 && !IsExempt;
}

/// Fails, with the reason and a remedy, unless the runtime can work in it.
static Error inspect(const Process &Target) {
  const std::vector<Module> Modules = Module::listOf(Target);
  if (Modules.empty())
    return Target.error("is not a 64-bit program for this processor");
  const uint64_t Entry = entryPointOf(Target);
  const auto Executable =
      find_if(Modules, [&](const Module &M) { return M.contains(Entry); });
  if (Executable != Modules.end() &&
      Executable->segments(ELF::PT_INTERP).empty() &&
      Executable->addressOf("_rtld_global") == 0)
    return Target.error("is statically linked, so nothing can be loaded into "
                        "it; link it dynamically, or build it with "
                        "-fheap-profile");
  if (!findDefiner(Modules, "_dl_find_object"))
    return Target.error("does not use glibc 2.35 or later");
  if (findDefiner(Modules, "__sanitizer_get_ownership"))
    return Target.error(
        "has a sanitizer that replaces malloc; build it without "
        "-fsanitize");
  if (Executable != Modules.end() && Executable->addressOf("malloc") != 0)
    return Target.error(
        "defines malloc itself, so its calls cannot be redirected; link its "
        "allocator as a shared library, or build it with -fheap-profile and "
        "leave profiling enabled");
  // The runtime ends a process in which its tables do not fit.
  constexpr uint64_t MinRoom = uint64_t{1} << 30;
  if (roomUnder(Target, "Max address space", "VmSize") < MinRoom ||
      roomUnder(Target, "Max data size", "VmData") < MinRoom)
    return Target.error(
        "is within 1 GiB of its 'ulimit -v' or 'ulimit -d', and "
        "the profiler's tables might not fit; raise that with "
        "prlimit");
  if (isBoundByLockLimit(Target) &&
      roomUnder(Target, "Max locked memory", "VmLck") < MinRoom)
    return Target.error("has locked memory and is within 1 GiB of its 'ulimit "
                        "-l', so the profiler's tables might not fit; raise "
                        "that with 'sudo prlimit --memlock=unlimited --pid=" +
                        Twine(Target.id()) + "'");
  return Error::success();
}

static Error checkIsFree(const Process &Target, const RemoteRuntime &Runtime) {
  const live::Service Service = Runtime.service();
  if (Service.Now == live::State::Profiling)
    return Target.error(
        "is already being profiled, and writes its own profile; "
        "watch it with 'profdata-heap top " +
        Twine(Target.id()) + "'");
  const ThreadStatus Recorder(static_cast<pid_t>(Service.Recorder));
  if (Recorder.isAlive() &&
      Recorder.text("Name") == ThreadStatus(getpid()).text("Name"))
    return Target.error("is already being recorded by process " +
                        Twine(Service.Recorder) + "; end that first");
  return Error::success();
}

/// Waits a moment for one of those signals.
static bool isInterrupted(const sigset_t &Interrupts) {
  const timespec Moment = {0, 10'000'000};
  return sigtimedwait(&Interrupts, nullptr, &Moment) > 0;
}

static Expected<RemoteRuntime> load(const Process &Target, Injector &Calls) {
  const std::string Tool =
      sys::fs::getMainExecutable(program_invocation_name, nullptr);
  const std::string Library =
      sys::path::parent_path(sys::path::parent_path(Tool)).str() +
      "/" HEAPPROF_LIB_DIR "/libheapprof_attach.so";
  if (access(Library.c_str(), R_OK) != 0)
    return createFileError(Library, errnoAsErrorCode());
  return RemoteRuntime::load(Target, Calls, Library);
}

namespace {

/// A process that finishes the recording if this one is killed. Otherwise the
/// target would be slowed down for good.
class Deputy {
public:
  explicit Deputy(function_ref<Error()> Finish) {
    int Pipe[2];
    if (pipe2(Pipe, O_CLOEXEC) != 0)
      return;
    Id = fork();
    close(Pipe[Id == 0 ? 1 : 0]);
    Lifeline = Pipe[1];
    if (Id != 0)
      return;
    // A signal to the whole job must not reach it.
    setsid();
    char Nothing = 0;
    sys::RetryAfterSignal(-1, read, Pipe[0], &Nothing, 1);
    if (Error E = Finish())
      printError(toString(std::move(E)));
    _exit(0);
  }
  Deputy(const Deputy &) = delete;
  ~Deputy() {
    if (Id > 0 && kill(Id, SIGKILL) == 0)
      waitpid(Id, nullptr, 0);
    close(Lifeline);
  }

private:
  pid_t Id = -1;
  int Lifeline = -1;
};

class Recording {
public:
  Recording(const RecordingOptions &Options, const Process &Target,
            Injector &Calls, RemoteRuntime Runtime)
      : Options(Options), Target(Target), Calls(Calls), Runtime(Runtime) {}

  Error run(const sigset_t &Interrupts);

private:
  /// Returns whether the process has handed over a profile.
  bool collect();
  void wait(const sigset_t &Interrupts);
  Error takeProfile();
  Error save(StringRef Pattern) const;
  Error finish(const sigset_t &Interrupts);

  const RecordingOptions &Options;
  const Process &Target;
  Injector &Calls;
  RemoteRuntime Runtime;
  std::string Profile;
};

} // namespace

bool Recording::collect() {
  std::string Last = Runtime.takeLastDump();
  if (Last.empty())
    return false;
  Profile = std::move(Last);
  return true;
}

void Recording::wait(const sigset_t &Interrupts) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  const std::chrono::duration<double> Length(Options.Seconds.value_or(1e18));
  // A profile need not be the last, as an `exec` can fail.
  while (!Target.hasEnded() && Clock::now() - Start < Length &&
         !isInterrupted(Interrupts))
    collect();
}

Error Recording::takeProfile() {
  bool IsEnding = false;
  Expected<std::string> Now = Runtime.dump(Calls, 20s, [&] {
    IsEnding |= collect();
    return IsEnding || Target.hasEnded();
  });
  if (!Now)
    return Now.takeError();
  if (!Now->empty())
    Profile = std::move(*Now);
  else if (Profile.empty())
    return Target.error(
        "has ended without handing over its profile, as after "
        "SIGKILL, a stack overflow or a raw system call, or while this tool "
        "was stopped; end the recording sooner, with --duration");
  else
    say("process " + Twine(Target.id()) +
        " has ended, or has run another program");
  return Error::success();
}

Error Recording::save(StringRef Pattern) const {
  Expected<std::string> Path = claimProfilePath(Pattern, Profile);
  if (!Path)
    return Path.takeError();
  if (Error E = writeOutput(*Path, [&](raw_ostream &OS) { OS << Profile; }))
    return E;
  say("wrote " + *Path);
  if (!Target.hasEnded() && !Target.sharesOurMounts())
    say("the process sees other files than we do, so read the profile with "
        "--sysroot=" +
        Target.root());
  return Error::success();
}

Error Recording::finish(const sigset_t &Interrupts) {
  if (Target.isStopped())
    say("waiting for process " + Twine(Target.id()) + " to be continued");
  while (Target.isStopped())
    if (isInterrupted(Interrupts))
      return Target.error(
          "is stopped, and is still being tracked; attach again "
          "once it runs, to end that");
  Error Outcome = takeProfile();
  if (!Outcome)
    Outcome = save(Options.Output);
  if (Outcome && !Profile.empty() && !Options.Output.empty()) {
    printWarning(toString(std::move(Outcome)) + "; trying the current folder");
    Outcome = save("");
  }
  Outcome = joinErrors(std::move(Outcome), Runtime.detach(Calls));
  Runtime.setRecorder(0);
  return Outcome;
}

Error Recording::run(const sigset_t &Interrupts) {
  const Deputy InCaseOfDeath([&] {
    Runtime.setRecorder(getpid());
    return finish(Interrupts);
  });
  Runtime.setRecorder(getpid());
  Expected<uint64_t> SampleBytes = Runtime.attach(Calls, Options.SampleBytes);
  if (!SampleBytes) {
    Runtime.setRecorder(0);
    return SampleBytes.takeError();
  }
  say("attached to process " + Twine(Target.id()) +
      "; Ctrl-C writes its profile and detaches");
  if (*SampleBytes != Options.SampleBytes.value_or(0))
    say("sampling with --sample-bytes=" + Twine(*SampleBytes) +
        ", as the first attach to this process did");
  wait(Interrupts);
  return finish(Interrupts);
}

Error attach::recordProcess(const RecordingOptions &Options) {
  if (Error E = checkWritable(Options.Output))
    return E;
  Expected<Process> Target = Process::open(Options.Pid);
  if (!Target)
    return Target.takeError();
  const std::optional<RemoteRuntime> Loaded = RemoteRuntime::find(*Target);
  if (Loaded)
    if (Error E = checkIsFree(*Target, *Loaded))
      return E;
  if (Error E = inspect(*Target))
    return E;
  Expected<Injector> Calls = Injector::create(*Target, Options.IgnoresSeccomp);
  if (!Calls)
    return Calls.takeError();

  Expected<RemoteRuntime> Runtime = Loaded ? *Loaded : load(*Target, *Calls);
  if (!Runtime)
    return Runtime.takeError();
  // Another tool may have been quicker.
  if (Error E = checkIsFree(*Target, *Runtime))
    return E;

  sigset_t Interrupts;
  sigemptyset(&Interrupts);
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    sigaddset(&Interrupts, Signal);
  pthread_sigmask(SIG_BLOCK, &Interrupts, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  // A process that is ending waits only briefly for us to take its profile.
  for (const int Signal : {SIGTSTP, SIGTTOU})
    std::signal(Signal, SIG_IGN);
  return Recording(Options, *Target, *Calls, *Runtime).run(Interrupts);
}
