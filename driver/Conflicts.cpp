//===- Conflicts.cpp - Flags that cannot go together with ours ------------===//

#include "driver/Conflicts.h"

#include "driver/Installation.h"
#include "driver/Job.h"
#include "driver/Request.h"

using namespace llvm;

namespace heapprof::driver {

Error checkConflicts(const Request &Req, const Job &TheJob) {
  const auto Conflict = [&](StringRef Flag, const Twine &Reason) {
    return createStringError("'" + Req.mainFlag() + "' cannot be used with '" +
                             Flag + "': " + Reason);
  };

  if (!TheJob.ForeignTargetFlag.empty())
    return Conflict(TheJob.ForeignTargetFlag, "only x86-64 Linux is supported");
  if (!TheJob.SanitizerFlag.empty())
    return Conflict(TheJob.SanitizerFlag, "both replace malloc");

  const LinkJob &Link = TheJob.Link;
  if (Req.linksAllocator() && !Link.StaticFlag.empty() &&
      Link.Output != LinkOutput::Relocatable)
    return createStringError("'-fheap-profile-use' cannot be used with '" +
                             Link.StaticFlag +
                             "': its allocator is a shared library");
  if (Link.IsLTO && Link.ChosenLinker == Linker::Other)
    return Conflict(Link.LinkerFlag,
                    "link-time optimization needs " + lldPath() +
                        " to run the plugin; use '-fuse-ld=lld'");
  return Error::success();
}

} // namespace heapprof::driver
