//===- InputFile.h - Open a profile and tell its format ---------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_INPUTFILE_H
#define HEAPPROF_PROFILE_INPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstdint>
#include <memory>

namespace heapprof {

enum class FileFormat : uint8_t { Raw, Merged, Foreign };

/// Tells the format from a file's first bytes. A file that ends within a magic
/// number is a truncated one of that format.
FileFormat identifyFormat(llvm::StringRef Data);

/// Whether \p Path can be read and begins like a profile.
bool looksLikeProfile(llvm::StringRef Path);

/// Reads a file or a pipe, and fails unless it begins like a profile. Errors
/// name the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInputFile(llvm::StringRef Path);

/// The errors that the readers of all formats share.
llvm::Error makeCorruptError(const llvm::Twine &Cause);
llvm::Error makeTruncatedError(uint64_t Size);
llvm::Error makeVersionError(uint32_t Found, uint32_t Supported);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_INPUTFILE_H
