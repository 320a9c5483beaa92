//===- InputFile.h - Open a profile and tell its format ---------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_INPUTFILE_H
#define HEAPPROF_PROFILE_IO_INPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace heapprof {

enum class FileFormat : uint8_t { Raw, Merged, Foreign };

/// Tells the format from a file's first bytes. A file that ends within a magic
/// number is a truncated one of that format.
FileFormat identifyFormat(llvm::StringRef Data);

/// An open file or pipe, to be read once. Errors do not name it.
class InputFile {
public:
  static llvm::Expected<InputFile> open(llvm::StringRef Path);
  InputFile(InputFile &&Other) noexcept
      : File(std::exchange(Other.File, llvm::sys::fs::kInvalidFile)),
        Head(std::move(Other.Head)), Format(Other.Format) {}
  ~InputFile();

  FileFormat format() const { return Format; }
  /// Fills the start of \p Buffer, and returns how much of it: 0 at the end.
  llvm::Expected<size_t> read(llvm::MutableArrayRef<char> Buffer);
  /// Returns the whole file. Fails unless it is in one of our own formats.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readAll();

private:
  explicit InputFile(llvm::sys::fs::file_t File) : File(File) {}

  llvm::sys::fs::file_t File;
  /// The bytes that were read to tell the format, and not yet handed out.
  std::string Head;
  FileFormat Format = FileFormat::Foreign;
};

/// Reads a file or a pipe, and fails unless it begins like a profile. Errors
/// name the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInputFile(llvm::StringRef Path);

/// The errors that the readers of all formats share.
llvm::Error makeForeignError(llvm::StringRef Start);
llvm::Error makeCorruptError(const llvm::Twine &Cause);
llvm::Error makeTruncatedError(uint64_t Size);
llvm::Error makeVersionError(uint32_t Found, uint32_t Supported);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_INPUTFILE_H
