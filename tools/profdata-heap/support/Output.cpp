//===- Output.cpp - Write results -----------------------------------------===//

#include "tools/profdata-heap/support/Output.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>
#include <memory>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

using WriteFunction = function_ref<void(raw_ostream &)>;

static Error writeAndFlush(raw_fd_ostream &OS, WriteFunction Write) {
  OS.enable_colors(wantsColor(OS));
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
  if (!Permissions)
    Permissions = (sys::fs::all_read | sys::fs::all_write) &
                  ~static_cast<sys::fs::perms>(sys::fs::getUmask());

  // LLVM's TempFile would take a '%' in the path for a placeholder, and would
  // copy the file if it could not rename it.
  constexpr StringLiteral Suffix = ".tmp";
  std::string Temporary = (Target + ".XXXXXX" + Suffix).str();
  const int Descriptor = mkstemps(Temporary.data(), Suffix.size());
  if (Descriptor < 0)
    return errorCodeToError(errnoAsErrorCode());
  sys::RemoveFileOnSignal(Temporary);
  // The deleter runs on every return. LLVM versions spell scope_exit
  // differently.
  const std::shared_ptr<void> CleanUp(nullptr, [&](void *) {
    close(Descriptor);
    std::ignore = sys::fs::remove(Temporary);
    sys::DontRemoveFileOnSignal(Temporary);
  });
  // Not every file system has permissions.
  std::ignore = sys::fs::setPermissions(Descriptor, *Permissions);
  if (Error E = writeAndSync(Descriptor, Write))
    return E;
  return errorCodeToError(sys::fs::rename(Temporary, Target));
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
