//===- Exec.cpp - Handing over to Clang -----------------------------------===//

#include "driver/Exec.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace heapprof::driver {

static std::error_code exec(const std::string &Program, const Arguments &Args) {
  std::vector<const char *> Argv{Program.c_str()};
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());
  Argv.push_back(nullptr);
  execv(Program.c_str(), const_cast<char *const *>(Argv.data()));
  return errnoAsErrorCode();
}

/// Nobody is left to delete a temporary file, so this one lives in memory and
/// is inherited as an open descriptor.
static ErrorOr<std::string> writeResponseFile(const Arguments &Args) {
  const int FD = memfd_create("heap-clang.rsp", 0);
  if (FD < 0)
    return errnoAsErrorCode();

  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  for (const std::string &Arg : Args) {
    OS << '"';
    for (const char C : Arg)
      OS << (C == '"' || C == '\\' ? "\\" : "") << C;
    OS << "\"\n";
  }
  OS.flush();
  if (const std::error_code EC = OS.error()) {
    OS.clear_error();
    return EC;
  }
  return "/proc/self/fd/" + std::to_string(FD);
}

Error execClang(const std::string &Clang, const Arguments &Args) {
  std::error_code EC = exec(Clang, Args);
  if (EC == std::errc::argument_list_too_long) {
    const ErrorOr<std::string> File = writeResponseFile(Args);
    EC = File ? exec(Clang, {"@" + *File}) : File.getError();
  }
  return createStringError("cannot run '" + Clang + "': " + EC.message());
}

Expected<int> runAndWait(const std::string &Clang, const Arguments &Args) {
  const pid_t Child = fork();
  if (Child == 0) {
    errs() << toString(execClang(Clang, Args)) << '\n';
    _exit(1);
  }
  int Status = 0;
  if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return createFileError(Clang, errnoAsErrorCode());
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}

} // namespace heapprof::driver
