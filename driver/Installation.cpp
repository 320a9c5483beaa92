//===- Installation.cpp - Where our files and LLVM's are ------------------===//

#include "driver/Installation.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace heapprof::driver {

std::string clangPath(bool IsCXX) {
  return IsCXX ? HEAPPROF_LLVM_BIN_DIR "/clang++"
               : HEAPPROF_LLVM_BIN_DIR "/clang";
}

std::string lldPath() { return HEAPPROF_LLVM_BIN_DIR "/ld.lld"; }

bool namesMatchingLLD(StringRef Name) {
  // Clang looks for these next to itself first.
  if (Name == "lld" || Name == "ld.lld")
    return true;
  if (Name == "lld-" + std::to_string(LLVM_VERSION_MAJOR))
    return true;
  const ErrorOr<std::string> Path = sys::findProgramByName(Name);
  return Path && sys::fs::equivalent(*Path, lldPath());
}

Installation Installation::ofThisProgram() {
  // The driver's other names are symbolic links to <prefix>/bin/heap-clang.
  const std::string Program =
      sys::fs::getMainExecutable(program_invocation_name, nullptr);
  return Installation(sys::path::parent_path(sys::path::parent_path(Program)));
}

std::string Installation::libraryDir() const {
  return Prefix + "/" HEAPPROF_LIB_DIR;
}

std::string Installation::library(const Twine &Name) const {
  return (libraryDir() + "/" + Name).str();
}

} // namespace heapprof::driver
