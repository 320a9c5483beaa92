//===- Child.cpp - A program that is started for a live view --------------===//

#include "tools/profdata-heap/top/Child.h"
#include "tools/profdata-heap/attach/Process.h"
#include "tools/profdata-heap/record/Executable.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;
using namespace std::chrono_literals;

Expected<Child> Child::start(ArrayRef<std::string> Words, bool HidesTerminal) {
  Expected<Executable> Program =
      prepareToRecord(Words.front(), "", std::nullopt);
  if (!Program)
    return Program.takeError();
  if (Program->Target.isForeign())
    return createStringError("'" + Program->Path + "' is for " +
                             Program->Target.Triple +
                             ", and an emulated program cannot be watched; use "
                             "'profdata-heap record'");
  Child New;
  SmallString<128> Name;
  if (HidesTerminal) {
    if (const std::error_code Cause =
            sys::fs::createTemporaryFile("heapprof", "out", New.HeldBack, Name))
      return createFileError(Name, Cause);
    std::ignore = sys::fs::remove(Name);
    fcntl(New.HeldBack, F_SETFL, O_APPEND);
  }

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  if (HidesTerminal) {
    posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
    for (const int Output : {STDOUT_FILENO, STDERR_FILENO})
      if (isatty(Output) != 0)
        posix_spawn_file_actions_adddup2(&Actions, New.HeldBack, Output);
  }
  std::vector<char *> Argv(Words.size() + 1);
  transform(Words, Argv.begin(), [](const std::string &Word) {
    return const_cast<char *>(Word.c_str());
  });
  const int Cause = posix_spawn(&New.Pid, Program->Path.c_str(), &Actions,
                                nullptr, Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Cause != 0)
    return createFileError(Program->Path,
                           std::error_code(Cause, std::generic_category()));
  return New;
}

void Child::printHeldBack() {
  char Buffer[4096];
  for (ssize_t Size = 0;
       (Size = pread(HeldBack, Buffer, sizeof Buffer, Printed)) > 0;
       Printed += Size)
    outs().write(Buffer, Size);
  outs().flush();
}

void Child::terminate() {
  std::vector<pid_t> Left = attach::descendantsOf(Pid);
  Left.insert(Left.begin(), Pid);
  for (const pid_t Each : Left)
    kill(Each, SIGTERM);
  constexpr auto Step = 10ms;
  for (auto Waited = 0ms; !Left.empty(); Waited += Step) {
    printHeldBack();
    if (Waited == 1s)
      for (const pid_t Each : Left)
        errs() << formatv(
            "{0}: waiting for process {1} ({2}) to end after SIGTERM; Ctrl-C "
            "stops waiting, and 'kill -KILL {1}' ends it without a profile\n",
            ToolName, Each, attach::ThreadStatus(Each).text("Name"));
    std::this_thread::sleep_for(Step);
    // One whose main thread has ended may have others.
    erase_if(Left, [](pid_t Each) {
      const attach::ThreadStatus Status(Each);
      return !Status.isAlive() && Status.number("Threads") <= 1;
    });
  }
  waitpid(Pid, nullptr, 0);
}

int Child::finish() {
  int Status = 0;
  if (waitpid(Pid, &Status, WNOHANG) == 0)
    terminate();
  printHeldBack();
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}
