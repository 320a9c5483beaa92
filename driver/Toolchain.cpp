//===- Toolchain.cpp - The Clang that the driver runs ---------------------===//

#include "driver/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace heapprof::driver {

/// The folders that may hold Clang \p Version, in order.
static std::vector<std::string> candidateFolders(unsigned Version) {
  std::vector<std::string> Folders;
  // The build lists its toolchains as "22=/path/bin:19=/path/bin".
  for (StringRef Entry : split(HEAPPROF_TOOLCHAIN_DIRS, ':'))
    if (Entry.consume_front(utostr(Version) + "="))
      Folders.push_back(Entry.str());
  if (!Folders.empty() && sys::fs::can_execute(Folders[0] + "/clang"))
    return Folders;

  const std::string Path = sys::Process::GetEnv("PATH").value_or("");
  // The name may also lead to ccache, or to this driver.
  for (const StringRef Folder : split(Path, ':'))
    if (SmallString<128> Real;
        !sys::fs::real_path(Folder + "/clang-" + utostr(Version), Real) &&
        sys::path::filename(Real).starts_with("clang"))
      Folders.push_back(sys::path::parent_path(Real).str());
  return Folders;
}

Expected<Toolchain> Toolchain::forName(StringRef ProgramName) {
  Toolchain Result;
  ProgramName = sys::path::filename(ProgramName);
  Result.IsCXX = ProgramName.contains("++");
  if (!to_integer(ProgramName.rsplit('-').second, Result.Version, 10))
    Result.Version = LLVM_VERSION_MAJOR;

  for (std::string &Folder : candidateFolders(Result.Version)) {
    Result.BinDir = std::move(Folder);
    if (sys::fs::can_execute(Result.clang()))
      return Result;
  }
  const std::string Number = utostr(Result.Version);
  return createStringError("cannot find Clang " + Number + "; install clang-" +
                           Number + " and lld-" + Number + ", or put clang-" +
                           Number + " on PATH");
}

bool Toolchain::namesItsLLD(StringRef Name) const {
  // Clang looks for these next to itself first.
  if (Name == "lld" || Name == "ld.lld" || Name == "lld-" + utostr(Version))
    return true;
  const ErrorOr<std::string> Path = sys::findProgramByName(Name);
  return Path && sys::fs::equivalent(*Path, lld());
}

} // namespace heapprof::driver
