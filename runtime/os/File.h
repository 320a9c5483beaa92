//===- File.h - Files without stdio -----------------------------*- C++ -*-===//
//
// Functions that return an int return 0 or an errno value.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_FILE_H
#define HEAPPROF_RUNTIME_OS_FILE_H

#include <cstddef>
#include <cstdint>

namespace heapprof::rt::os {

/// An open descriptor, or the reason why there is none. The runtime keeps none
/// open between two of its calls, so the program is free to close them all.
class File {
public:
  /// A write to a pipe or a device fails if it makes no progress for this long.
  static constexpr long StallMicroseconds = 30000000;

  static File openToRead(const char *Path);
  /// Opens an existing device or pipe.
  static File openToWrite(const char *Path);
  /// Fails if anything is at \p Path, a symbolic link included.
  static File createNew(const char *Path);
  /// It has no name, and goes once it is closed and unmapped.
  static File createInMemory();

  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() { close(); }

  int openError() const { return Descriptor < 0 ? -Descriptor : 0; }
  /// Returns the number of bytes read, which is 0 on failure.
  size_t readAt(uint64_t Offset, void *Data, size_t Size) const;
  /// Returns what `ioctl` does, or a negated errno value.
  long control(unsigned long Request, void *Argument) const;
  int write(const void *Data, size_t Size) const;
  /// Maps all that has been written, for reading.
  int map(uint64_t &Address, uint64_t &Size) const;
  static void unmap(uint64_t Address, uint64_t Size);
  /// A network file system may not report a full disk until now.
  int close();

private:
  explicit File(long Descriptor) : Descriptor(static_cast<int>(Descriptor)) {}

  int Descriptor;
};

enum class FileKind : uint8_t { Missing, Empty, Regular, Folder, Stream };

/// Follows symbolic links. A device, pipe or socket is a Stream.
FileKind kindOfFile(const char *Path);
int renameReplacing(const char *From, const char *To);
/// Fails with EEXIST if anything is at \p To.
int renameUnlessTaken(const char *From, const char *To);
void removeFile(const char *Path);
int createFolder(const char *Path);
/// Returns false if the folder has no name that fits.
bool currentFolder(char *Buffer, size_t Size);

/// Notes which file standard error is.
void rememberStandardError();
/// Writes nothing if the program has since put a file there that may be data.
void writeToStandardError(const char *Data, size_t Size);
const char *describeError(int Error);

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_FILE_H
