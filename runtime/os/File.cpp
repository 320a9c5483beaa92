//===- File.cpp - Files without stdio -------------------------------------===//

#include "runtime/os/File.h"

#include "runtime/os/Syscall.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <optional>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace heapprof::rt::os {

static int errorOf(long Result) {
  return Result < 0 ? static_cast<int>(-Result) : 0;
}

static long openFile(const char *Path, int Flags) {
  return restartingCall(SYS_openat, AT_FDCWD, Path,
                        Flags | O_CLOEXEC | O_NOCTTY, 0666);
}

static int writeAll(int Descriptor, const char *Data, size_t Size) {
  while (Size != 0) {
    const long Written = restartingCall(SYS_write, Descriptor, Data, Size);
    if (pollfd Wanted = {Descriptor, POLLOUT, 0}; Written == -EAGAIN) {
      timespec Left = {File::StallMicroseconds / 1000000, 0};
      if (restartingCall(SYS_ppoll, &Wanted, 1, &Left, nullptr) <= 0)
        return ETIMEDOUT;
      continue;
    }
    if (Written < 0)
      return errorOf(Written);
    Data += Written;
    Size -= Written;
  }
  return 0;
}

File File::openToRead(const char *Path) {
  return File(openFile(Path, O_RDONLY));
}

File File::openToWrite(const char *Path) {
  // Fail rather than wait if a pipe has no reader.
  return File(openFile(Path, O_WRONLY | O_NONBLOCK));
}

File File::createNew(const char *Path) {
  return File(openFile(Path, O_WRONLY | O_CREAT | O_EXCL));
}

File File::createInMemory() {
  return File(systemCall(SYS_memfd_create, "heapprof", MFD_CLOEXEC));
}

int File::map(uint64_t &Address, uint64_t &Size) const {
  Size = systemCall(SYS_lseek, Descriptor, 0, SEEK_CUR);
  const long Result =
      systemCall(SYS_mmap, nullptr, Size, PROT_READ, MAP_SHARED, Descriptor, 0);
  Address = Result;
  return errorOf(Result);
}

void File::unmap(uint64_t Address, uint64_t Size) {
  systemCall(SYS_munmap, Address, Size);
}

size_t File::readAt(uint64_t Offset, void *Data, size_t Size) const {
  const long Read = restartingCall(SYS_pread64, Descriptor, Data, Size, Offset);
  return Read < 0 ? 0 : Read;
}

long File::control(unsigned long Request, void *Argument) const {
  return systemCall(SYS_ioctl, Descriptor, Request, Argument);
}

int File::write(const void *Data, size_t Size) const {
  return writeAll(Descriptor, static_cast<const char *>(Data), Size);
}

int File::close() {
  if (Descriptor < 0)
    return 0;
  const long Result = systemCall(SYS_close, Descriptor);
  Descriptor = -EBADF;
  return errorOf(Result);
}

FileKind kindOfFile(const char *Path) {
  struct stat Status = {};
  if (restartingCall(SYS_newfstatat, AT_FDCWD, Path, &Status, 0) != 0)
    return FileKind::Missing;
  if (S_ISREG(Status.st_mode))
    return Status.st_size == 0 ? FileKind::Empty : FileKind::Regular;
  return S_ISDIR(Status.st_mode) ? FileKind::Folder : FileKind::Stream;
}

// The older calls are used where they exist, as a program's seccomp filter may
// allow no others.
#ifdef SYS_rename
static long renamePath(const char *From, const char *To) {
  return restartingCall(SYS_rename, From, To);
}
static long linkPath(const char *From, const char *To) {
  return restartingCall(SYS_link, From, To);
}
void removeFile(const char *Path) { restartingCall(SYS_unlink, Path); }
int createFolder(const char *Path) {
  return errorOf(restartingCall(SYS_mkdir, Path, 0777));
}
#else
static long renamePath(const char *From, const char *To) {
  return restartingCall(SYS_renameat, AT_FDCWD, From, AT_FDCWD, To);
}
static long linkPath(const char *From, const char *To) {
  return restartingCall(SYS_linkat, AT_FDCWD, From, AT_FDCWD, To, 0);
}
void removeFile(const char *Path) {
  restartingCall(SYS_unlinkat, AT_FDCWD, Path, 0);
}
int createFolder(const char *Path) {
  return errorOf(restartingCall(SYS_mkdirat, AT_FDCWD, Path, 0777));
}
#endif

int renameReplacing(const char *From, const char *To) {
  return errorOf(renamePath(From, To));
}

int renameUnlessTaken(const char *From, const char *To) {
  int Error = errorOf(restartingCall(SYS_renameat2, AT_FDCWD, From, AT_FDCWD,
                                     To, RENAME_NOREPLACE));
  if (Error == 0 || Error == EEXIST)
    return Error;
  // NFS lacks that flag, but has hard links. Some file systems have neither.
  Error = errorOf(linkPath(From, To));
  if (Error == 0)
    removeFile(From);
  else if (Error != EEXIST)
    return kindOfFile(To) == FileKind::Missing ? renameReplacing(From, To)
                                               : EEXIST;
  return Error;
}

bool currentFolder(char *Buffer, size_t Size) {
  return systemCall(SYS_getcwd, Buffer, Size) > 0 && Buffer[0] == '/';
}

static std::optional<struct stat> FirstStandardError;

static struct stat standardError() {
  struct stat Status = {};
  systemCall(SYS_fstat, STDERR_FILENO, &Status);
  return Status;
}

void rememberStandardError() { FirstStandardError = standardError(); }

void writeToStandardError(const char *Data, size_t Size) {
  // A daemon that closes its descriptors may have opened a file or a socket
  // with that number. A log is opened for appending.
  const struct stat Now = standardError();
  if (!FirstStandardError ||
      (Now.st_dev == FirstStandardError->st_dev &&
       Now.st_ino == FirstStandardError->st_ino) ||
      (systemCall(SYS_fcntl, STDERR_FILENO, F_GETFL) & O_APPEND) != 0)
    writeAll(STDERR_FILENO, Data, Size);
}

const char *describeError(int Error) {
  // Unlike strerror, this neither translates nor allocates.
  const char *Description = strerrordesc_np(Error);
  return Description ? Description : "unknown error";
}

} // namespace heapprof::rt::os
