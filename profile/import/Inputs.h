//===- Inputs.h - Find and read the files to merge --------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_INPUTS_H
#define HEAPPROF_PROFILE_IMPORT_INPUTS_H

#include "profile/import/ForeignProfile.h"
#include "profile/io/RawFile.h"
#include "llvm/Support/MemoryBuffer.h"

namespace heapprof {

/// One file on its way into a merge.
struct Input {
  std::string Path;
  /// Null until the file is read. It is kept for a pipe, which cannot be
  /// reread.
  std::unique_ptr<llvm::MemoryBuffer> Buffer = nullptr;
  bool IsRaw = false;
  /// Set once a raw file is read.
  RawFile Raw = {};
  /// Set in place of Buffer, once another profiler's file is read.
  std::optional<ForeignProfile> Foreign = std::nullopt;

  const HeapDump *heapDump() const {
    return Foreign ? std::get_if<HeapDump>(&*Foreign) : nullptr;
  }
};

/// Returns the profiles directly within the folder \p Path, or else just Path.
llvm::Expected<std::vector<std::string>> listFiles(const std::string &Path);

/// Returns the run that a raw file begins with, without checking the file.
std::optional<raw::Run> peekAtRun(const std::string &Path);

/// Is given an input that cannot be read, and the reason. If it returns
/// success, the input is left out.
using BadInputHandler =
    llvm::function_ref<llvm::Error(llvm::StringRef Path, llvm::Error)>;

/// Hands each input in turn to \p Add, or to \p Reject if it cannot be read,
/// after telling \p OnStart its index. Other threads read and check the next
/// few files meanwhile.
llvm::Error readInputs(llvm::MutableArrayRef<Input> Inputs,
                       llvm::function_ref<void(size_t)> OnStart,
                       llvm::function_ref<llvm::Error(Input)> Add,
                       BadInputHandler Reject);

/// The file that the calling thread is loading, if any. It is for a message
/// when memory has run out.
llvm::StringRef fileBeingLoaded();

/// Adds \p Path to \p E, unless that is success.
inline llvm::Error inFile(llvm::StringRef Path, llvm::Error E) {
  return E ? createFileError(Path, std::move(E)) : llvm::Error::success();
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_INPUTS_H
