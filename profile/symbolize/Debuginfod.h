//===- Debuginfod.h - Download files by build ID ----------------*- C++ -*-===//
//
// Uses elfutils' client, since libLLVM has none. It is loaded only if
// DEBUGINFOD_URLS is set: it brings curl and a TLS library, which nobody else
// should have to install or wait for.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_SYMBOLIZE_DEBUGINFOD_H
#define HEAPPROF_PROFILE_SYMBOLIZE_DEBUGINFOD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace heapprof {

class Debuginfod {
public:
  enum class Artifact : uint8_t { DebugInfo, Executable };

  Debuginfod();

  /// The file's path in the local cache, or empty if no server has it. After an
  /// error, no server is asked again.
  llvm::Expected<std::string> fetch(Artifact Kind, llvm::StringRef BuildId);

private:
  llvm::Error connect();

  bool Enabled;
  llvm::sys::DynamicLibrary Library;
  std::shared_ptr<void> Client;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_SYMBOLIZE_DEBUGINFOD_H
