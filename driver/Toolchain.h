//===- Toolchain.h - The Clang that the driver runs -------------*- C++ -*-===//
//
// It is the one that its plugin was built against. Only if that is gone, as
// when heapprof was unpacked on another system, is `clang-N` looked up on PATH.
// Plain `clang` never is, as that may be this very driver.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_DRIVER_TOOLCHAIN_H
#define HEAPPROF_DRIVER_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace heapprof::driver {

class Toolchain {
public:
  /// For `heap-clang++-19`, Clang 19. Without a number in \p ProgramName, it is
  /// the version that heapprof was built with.
  static llvm::Expected<Toolchain> forName(llvm::StringRef ProgramName);

  unsigned version() const { return Version; }

  std::string program(llvm::StringRef Name) const {
    return BinDir + "/" + Name.str();
  }
  std::string clang() const { return program(IsCXX ? "clang++" : "clang"); }
  std::string lld() const { return program("ld.lld"); }

  /// Whether a value of -fuse-ld or --ld-path stands for lld().
  bool namesItsLLD(llvm::StringRef Name) const;

  /// Whether the driver was called by a C++ name.
  bool isCXX() const { return IsCXX; }

private:
  unsigned Version = 0;
  bool IsCXX = false;
  std::string BinDir;
};

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_TOOLCHAIN_H
