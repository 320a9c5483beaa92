//===- Child.cpp - A program that is started for a live view --------------===//

#include "tools/profdata-heap/top/Child.h"
#include "tools/profdata-heap/record/Executable.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;

Expected<Child> Child::start(ArrayRef<std::string> Words, bool HidesTerminal) {
  Expected<std::string> Path = prepareToRecord(Words.front(), "", std::nullopt);
  if (!Path)
    return Path.takeError();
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
  const int Cause = posix_spawn(&New.Pid, Path->c_str(), &Actions, nullptr,
                                Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Cause != 0)
    return createFileError(*Path,
                           std::error_code(Cause, std::generic_category()));
  return New;
}

int Child::finish() const {
  int Status = 0;
  if (waitpid(Pid, &Status, WNOHANG) == 0) {
    kill(Pid, SIGTERM);
    sys::RetryAfterSignal(-1, waitpid, Pid, nullptr, 0);
  }
  char Buffer[4096];
  ssize_t Size = 0;
  for (off_t At = 0; (Size = pread(HeldBack, Buffer, sizeof Buffer, At)) > 0;
       At += Size)
    outs().write(Buffer, Size);
  outs().flush();
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}
