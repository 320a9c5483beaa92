//===- Container.h - The envelope of a merged profile -----------*- C++ -*-===//
//
// A zstd stream of two or three frames:
//
//   - a skippable frame with a magic number and the format version,
//   - the payload, with its size and checksum,
//   - if needed, a skippable frame of zeros.
//
// A reader refuses a payload that is far larger than the file. The zeros keep a
// real profile within that limit however well it compresses.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_IO_CONTAINER_H
#define HEAPPROF_PROFILE_IO_CONTAINER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace heapprof {

/// A skippable frame's magic number and size, then our own magic number.
inline constexpr llvm::StringLiteral ContainerMagic =
    llvm::StringLiteral::withInnerNUL("\x50\x2a\x4d\x18\x0c\0\0\0HEAPDATA");

llvm::Expected<std::string> packContainer(llvm::StringRef Payload);
llvm::Expected<std::string> unpackContainer(llvm::StringRef File);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_CONTAINER_H
