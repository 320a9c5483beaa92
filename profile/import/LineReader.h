//===- LineReader.h - Stream the lines of a text profile --------*- C++ -*-===//
//
// Unpacks zstd and gzip on the way, and drops a byte order mark and the
// carriage returns of Windows line ends. It holds about one line at a time.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_IMPORT_LINEREADER_H
#define HEAPPROF_PROFILE_IMPORT_LINEREADER_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <memory>
#include <string>

namespace heapprof {

/// Fills the start of a buffer, and returns how much of it: 0 at the end.
using ByteSource =
    llvm::unique_function<llvm::Expected<size_t>(llvm::MutableArrayRef<char>)>;

class Decompressor;

class LineReader {
public:
  explicit LineReader(ByteSource Source);
  ~LineReader();

  /// The first few dozen bytes of the text. Call it before next().
  llvm::Expected<llvm::StringRef> start();

  /// Moves to the next line. False at the end or on an error, which takeError()
  /// then returns.
  bool next();
  llvm::Error takeError();
  /// Makes the next call of next() stay on the current line.
  void putBack() { WasPutBack = true; }

  /// Valid until next() is called.
  llvm::StringRef line() const { return Line; }
  /// Only the last line can lack a line end.
  bool lineIsTerminated() const { return Terminated; }
  /// The bytes that were taken from the source so far.
  uint64_t fileSize() const;

  /// Counts the current line, and \p Rows that the parser keeps of it. Fails
  /// once the sum is out of proportion to the file.
  llvm::Error countKept(uint64_t Rows, uint64_t ExtraBytes = 0);

  /// These make errors that name the current line.
  llvm::Error corrupt(const llvm::Twine &Cause) const;
  llvm::Error truncated(const llvm::Twine &Missing) const;
  llvm::Error atLine(llvm::Error E) const;

private:
  /// Adds to Unread, unless the text has ended.
  llvm::Error refill();

  std::unique_ptr<Decompressor> Bytes;
  llvm::SmallVector<char, 0> Buffer;
  llvm::StringRef Unread;
  llvm::StringRef Line;
  std::string Failure;
  uint64_t Number = 0;
  uint64_t KeptBytes = 0;
  char LineEnd = '\n';
  bool Terminated = true;
  bool WasPutBack = false;
  bool Ended = false;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_LINEREADER_H
