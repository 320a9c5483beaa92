//===- Debuginfod.cpp - Download files by build ID ------------------------===//

#include "profile/symbolize/Debuginfod.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

// The interface of debuginfod_find_debuginfo(3), at this version.
constexpr const char *LibraryName = "libdebuginfod.so.1";
using BeginFunction = void *();
using EndFunction = void(void *Client);
using FindFunction = int(void *Client, const unsigned char *BuildId, int Size,
                         char **Path);

template <typename Function>
static Function *lookUp(sys::DynamicLibrary Library, const char *Name) {
  return reinterpret_cast<Function *>(Library.getAddressOfSymbol(Name));
}

Debuginfod::Debuginfod()
    : Enabled(!sys::Process::GetEnv("DEBUGINFOD_URLS").value_or("").empty()) {}

Error Debuginfod::connect() {
  std::string Problem;
  Library = sys::DynamicLibrary::getPermanentLibrary(LibraryName, &Problem);
  if (!Library.isValid())
    return createStringError(Problem + " (Debian has it in libdebuginfod1)");
  void *Handle = lookUp<BeginFunction>(Library, "debuginfod_begin")();
  if (!Handle)
    return createStringError("cannot start the client");
  Client.reset(Handle, lookUp<EndFunction>(Library, "debuginfod_end"));
  return Error::success();
}

Expected<std::string> Debuginfod::fetch(Artifact Kind, StringRef BuildId) {
  // The most that the client takes.
  constexpr size_t MaxBuildIdSize = 64;
  if (!Enabled || BuildId.empty() || BuildId.size() > MaxBuildIdSize)
    return "";
  if (!Client)
    if (Error E = connect()) {
      Enabled = false;
      return E;
    }

  auto *Find = lookUp<FindFunction>(
      Library, Kind == Artifact::DebugInfo ? "debuginfod_find_debuginfo"
                                           : "debuginfod_find_executable");
  char *Path = nullptr;
  const int Result = Find(Client.get(), BuildId.bytes_begin(),
                          static_cast<int>(BuildId.size()), &Path);
  const std::unique_ptr<char, decltype(&std::free)> Owner(Path, std::free);
  if (Result >= 0) {
    close(Result);
    return Path;
  }
  // The latter is for a file over DEBUGINFOD_MAXSIZE.
  if (Result == -ENOENT || Result == -EFBIG)
    return "";
  Enabled = false;
  return createStringError(sys::StrError(-Result));
}
