//===- Streams.cpp - The input and output of the program ------------------===//

#include "tools/profdata-heap/trial/Streams.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/support/Terminal.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::trial;

/// An endless pipe must not fill the disk.
constexpr uint64_t MaxPipedBytes = uint64_t{1} << 30;
/// After so long a silence, the user is told what we are waiting for.
constexpr int SilenceMilliseconds = 2000;

static Error failure(const Twine &What, std::error_code Code) {
  return createStringError("cannot " + What + ": " + Code.message());
}

static Error duplicate(int Number, Descriptor &Copy) {
  Copy = Descriptor(fcntl(Number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (Copy.get() < 0)
    return failure("open the program's streams", errnoAsErrorCode());
  return Error::success();
}

static Error createUnnamedFile(Descriptor &File) {
  int Number = -1;
  SmallString<128> Path;
  if (const std::error_code Code =
          sys::fs::createTemporaryFile("try-hints", "", Number, Path))
    return failure("create a temporary file (see TMPDIR)", Code);
  unlink(Path.c_str());
  return duplicate(Descriptor(Number).get(), File);
}

static Error copyStandardInput(int File) {
  std::vector<char> Buffer(size_t{1} << 16);
  bool Warned = false;
  for (uint64_t Total = 0; Total <= MaxPipedBytes;) {
    pollfd Wanted = {STDIN_FILENO, POLLIN, 0};
    if (poll(&Wanted, 1, Warned ? -1 : SilenceMilliseconds) == 0) {
      printWarning("waiting for the end of standard input, which every run "
                   "gets a copy of; add </dev/null if the program needs none");
      Warned = true;
      continue;
    }
    const ssize_t Size = read(STDIN_FILENO, Buffer.data(), Buffer.size());
    if (Size == 0)
      return Error::success();
    if (Size < 0)
      return failure("read standard input", errnoAsErrorCode());
    for (ssize_t Done = 0; Done != Size;) {
      const ssize_t Written = write(File, &Buffer[Done], Size - Done);
      if (Written < 0)
        return failure("keep a copy of standard input", errnoAsErrorCode());
      Done += Written;
    }
    Total += Size;
  }
  return createStringError("standard input is a pipe of more than " +
                           formatBytes(MaxPipedBytes) +
                           "; redirect it from a file instead");
}

Expected<Streams> Streams::create() {
  struct stat Status = {};
  const bool HasInput =
      fstat(STDIN_FILENO, &Status) == 0 && !isatty(STDIN_FILENO);

  Streams Result;
  if (Error E =
          duplicate(Descriptor(open("/dev/null", O_RDWR)).get(), Result.Null))
    return E;
  if (HasInput && (S_ISFIFO(Status.st_mode) || S_ISSOCK(Status.st_mode))) {
    if (Error E = createUnnamedFile(Result.Input))
      return E;
    if (Error E = copyStandardInput(Result.input()))
      return E;
    return Result;
  }
  if (Error E =
          duplicate(HasInput ? STDIN_FILENO : Result.discard(), Result.Input))
    return E;
  Result.InputStart = lseek(Result.input(), 0, SEEK_CUR);
  return Result;
}

Error Streams::reset() {
  if (InputStart >= 0 && lseek(input(), InputStart, SEEK_SET) < 0)
    return failure("rewind standard input", errnoAsErrorCode());
  // The log is a new file, since a process of an earlier run may still write.
  return createUnnamedFile(Log);
}

Expected<std::unique_ptr<MemoryBuffer>> Streams::readLog() const {
  auto Text = MemoryBuffer::getOpenFile(log(), "output", /*FileSize=*/-1,
                                        /*RequiresNullTerminator=*/false);
  if (!Text)
    return failure("read the program's output", Text.getError());
  return std::move(*Text);
}
