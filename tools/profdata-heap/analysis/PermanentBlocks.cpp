//===- PermanentBlocks.cpp - What libraries never free --------------------===//

#include "tools/profdata-heap/analysis/PermanentBlocks.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

/// How the names of functions begin that keep what they allocate.
constexpr StringLiteral Keepers[] = {"IO_file_doallocate",
                                     "IO_wfile_doallocate",
                                     "IO_doallocbuf",
                                     "dl_",
                                     "dlopen",
                                     "dlerror",
                                     "setlocale",
                                     "tzset",
                                     "tz_",
                                     "localtime",
                                     "mktime",
                                     "nss_",
                                     "getpw",
                                     "getgr",
                                     "gconv",
                                     "setenv",
                                     "putenv",
                                     "strerror",
                                     "cxa_atexit",
                                     "register_atfork",
                                     "std::ios_base::sync_with_stdio"};

static bool keepsBlocks(StringRef Function) {
  Function.consume_front("__GI_");
  Function = Function.ltrim('_');
  return any_of(Keepers,
                [&](StringRef Prefix) { return Function.starts_with(Prefix); });
}

bool heapprof::isPermanent(const Profile &P, const FrameTable &Frames,
                           const Context &C) {
  for (NodeId Id = C.Leaf; Id != RootNode; Id = P.Nodes[Id].Caller) {
    if (Frames.isUsers(Id))
      return false;
    const Node &N = P.Nodes[Id];
    if (P.string(P.frame(N).Module).starts_with("ld-linux") ||
        keepsBlocks(Frames.shortName(N.Callee)))
      return true;
  }
  return false;
}
