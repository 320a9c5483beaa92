//===- Installation.h - Where our files and LLVM's are ----------*- C++ -*-===//
//
// Our files are found from the driver's own location, so the tree can move.
// LLVM's are those that the plugin was built against, and are never looked up
// on PATH, where `clang` may be this very driver.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_DRIVER_INSTALLATION_H
#define HEAPPROF_DRIVER_INSTALLATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace heapprof::driver {

std::string clangPath(bool IsCXX);
std::string lldPath();

/// Whether a value of -fuse-ld or --ld-path stands for lldPath().
bool namesMatchingLLD(llvm::StringRef Name);

class Installation {
public:
  static Installation ofThisProgram();

  std::string includeDir() const { return Prefix + "/include"; }
  std::string libraryDir() const;
  std::string library(const llvm::Twine &Name) const;
  std::string plugin() const { return library("HeapProf.so"); }

private:
  explicit Installation(llvm::StringRef Prefix) : Prefix(Prefix) {}

  std::string Prefix;
};

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_INSTALLATION_H
