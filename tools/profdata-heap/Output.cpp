//===- Output.cpp - Write results and messages ----------------------------===//

#include "tools/profdata-heap/Output.h"
#include "tools/profdata-heap/Names.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

using WriteFunction = function_ref<void(raw_ostream &)>;

static Error writeAndFlush(raw_fd_ostream &OS, WriteFunction Write) {
  Write(OS);
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  // The reader has seen all that it wanted.
  if (EC == std::errc::broken_pipe)
    return Error::success();
  return errorCodeToError(EC);
}

static Error writeInPlace(StringRef Path, WriteFunction Write) {
  std::error_code EC;
  raw_fd_ostream OS(Path, EC);
  return EC ? errorCodeToError(EC) : writeAndFlush(OS, Write);
}

static Error writeAndSync(int Descriptor, WriteFunction Write) {
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/false);
  if (Error E = writeAndFlush(OS, Write))
    return E;
  // A network file system may report a full disk no earlier than this.
  if (fsync(Descriptor) != 0 && errno != EINVAL)
    return errorCodeToError(errnoAsErrorCode());
  return Error::success();
}

static Error replaceFile(StringRef Path, WriteFunction Write) {
  // Replace what a symbolic link points to, and keep the file's permissions.
  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  ErrorOr<sys::fs::perms> Permissions = sys::fs::getPermissions(Target);
  Expected<sys::fs::TempFile> Temporary = sys::fs::TempFile::create(
      Target + ".%%%%%%.tmp",
      Permissions ? *Permissions : sys::fs::all_read | sys::fs::all_write);
  if (!Temporary)
    return Temporary.takeError();
  if (Error E = writeAndSync(Temporary->FD, Write)) {
    consumeError(Temporary->discard());
    return E;
  }
  return Temporary->keep(Target);
}

/// Devices, pipes and names of open descriptors cannot be renamed over.
static bool isReplaceable(StringRef Path) {
  if (Path == "-" || Path == "/dev/stdout" || Path == "/dev/stderr" ||
      Path.starts_with("/dev/fd/") || Path.starts_with("/proc/"))
    return false;
  return !sys::fs::exists(Path) || sys::fs::is_regular_file(Path);
}

Error heapprof::writeOutput(StringRef Path, WriteFunction Write) {
  Error E = isReplaceable(Path) ? replaceFile(Path, Write)
                                : writeInPlace(Path, Write);
  if (!E)
    return E;
  std::string Name = Path == "-" ? "standard output" : ("'" + Path + "'").str();
  return createStringError("cannot write " + Name + ": " +
                           toString(std::move(E)));
}

void heapprof::printWarning(StringRef Message) {
  WithColor::warning(errs(), ToolName) << escapeForTerminal(Message) << '\n';
}

void heapprof::printError(StringRef Message) {
  WithColor::error(errs(), ToolName) << escapeForTerminal(Message) << '\n';
}
