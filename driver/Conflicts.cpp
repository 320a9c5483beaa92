//===- Conflicts.cpp - Flags that cannot go together with ours ------------===//

#include "driver/Conflicts.h"

#include "driver/Job.h"
#include "driver/Request.h"
#include "driver/Toolchain.h"

using namespace llvm;

namespace heapprof::driver {

static Error conflict(StringRef Ours, StringRef Theirs, const Twine &Reason) {
  return createStringError("'" + Ours + "' cannot be used with '" + Theirs +
                           "': " + Reason);
}

Error checkConflicts(const Request &Req, const Job &TheJob,
                     const Toolchain &Tools) {
  if (!TheJob.ForeignTargetFlag.empty())
    return conflict(Req.mainFlag(), TheJob.ForeignTargetFlag,
                    TheJob.ForeignLibc.empty()
                        ? "only x86-64 and AArch64 Linux are supported"
                        : TheJob.ForeignLibc +
                              " is not supported, as the runtime needs glibc");
  if (!TheJob.SanitizerFlag.empty())
    return conflict(Req.mainFlag(), TheJob.SanitizerFlag,
                    "both replace malloc");

  const LinkJob &Link = TheJob.Link;
  if (Req.linksAllocator() && !Link.StaticFlag.empty() &&
      Link.Output != LinkOutput::Relocatable) {
    if (Req.Instrument)
      return conflict("-fheap-profile-use", "-fheap-profile",
                      "a static program can wrap malloc only once");
    if (!Req.Allocator.empty() && Req.Allocator != "system" &&
        !Link.NamesAllocator)
      return conflict(("-fheap-profile-allocator=" + Req.Allocator).str(),
                      Link.StaticFlag,
                      "add -l" + Req.Allocator + " to link it statically");
  }

  if (Link.IsLTO && Link.ChosenLinker == Linker::Other)
    return conflict(Req.mainFlag(), Link.LinkerFlag,
                    "link-time optimization needs " + Tools.lld() +
                        " to run the plugin; use '-fuse-ld=lld'");
  return Error::success();
}

} // namespace heapprof::driver
