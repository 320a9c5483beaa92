//===- Installation.cpp - Where our files are -----------------------------===//

#include "driver/Installation.h"
#include "driver/Job.h"
#include "driver/Request.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace heapprof::driver {

Installation::Installation(Toolchain Tools, std::string CrossTarget)
    : Tools(std::move(Tools)), CrossTarget(std::move(CrossTarget)) {
  // The driver's other names are symbolic links to <prefix>/bin/heap-clang.
  const std::string Program =
      sys::fs::getMainExecutable(program_invocation_name, nullptr);
  Prefix = sys::path::parent_path(sys::path::parent_path(Program));
}

std::string Installation::libraryDir() const {
  return Prefix + "/" HEAPPROF_LIB_DIR +
         (CrossTarget.empty() ? "" : "/" + CrossTarget);
}

std::string Installation::plugin() const {
  return Prefix + "/" HEAPPROF_LIB_DIR "/HeapProf-" +
         std::to_string(Tools.version()) + ".so";
}

std::string Installation::library(const Twine &Name) const {
  return (libraryDir() + "/" + Name).str();
}

Error Installation::complete(Request &Req, const Job &TheJob) const {
  if (const std::string Number = std::to_string(Tools.version());
      !sys::fs::exists(plugin()))
    return createStringError("this heapprof has no plugin for Clang " + Number +
                             "; install llvm-" + Number +
                             "-dev, and build heapprof again");

  const bool Links = TheJob.LastPhase == Phase::Link;
  if (Links && !sys::fs::exists(libraryDir()))
    return createStringError(
        "this heapprof has no runtime for " + CrossTarget +
        "; build it again with -DHEAPPROF_CROSS_TARGETS=" + CrossTarget);

  const bool NeedsAllocator = Links && TheJob.Link.AllocatorLibrary.empty() &&
                              TheJob.Link.StaticFlag.empty();
  const auto Has = [&](StringRef Allocator) {
    return sys::fs::exists(library("libheapprof_" + Allocator + ".so"));
  };
  if (Req.Allocator.empty())
    Req.Allocator = Has("mimalloc") ? "mimalloc" : "system";
  if (!NeedsAllocator || !Req.linksAllocator() || Has(Req.Allocator))
    return Error::success();
  return createStringError(
      "this heapprof was built without " + Req.Allocator +
      "; choose another -fheap-profile-allocator, or install " + Req.Allocator +
      " and build heapprof again");
}

} // namespace heapprof::driver
