//===- Installation.h - Where our files are ---------------------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_INSTALLATION_H
#define HEAPPROF_DRIVER_INSTALLATION_H

#include "driver/Toolchain.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace heapprof::driver {

struct Job;
struct Request;

class Installation {
public:
  /// Our files are found from the driver's own location, so the tree can move.
  /// See Job::CrossTarget.
  Installation(Toolchain Tools, std::string CrossTarget);

  const Toolchain &toolchain() const { return Tools; }

  std::string includeDir() const { return Prefix + "/include"; }
  /// These two are for the target.
  std::string libraryDir() const;
  std::string library(const llvm::Twine &Name) const;
  /// Each version of Clang needs its own.
  std::string plugin() const;

  /// Fails if heapprof was built without a part that \p Req needs. If that
  /// names no allocator, this chooses one that there is a library for.
  llvm::Error complete(Request &Req, const Job &TheJob) const;

private:
  std::string Prefix;
  Toolchain Tools;
  std::string CrossTarget;
};

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_INSTALLATION_H
