//===- Main.cpp - heap-clang: Clang plus the -fheap-profile flags ---------===//
//
// Rewrites its command line into one that stock Clang understands, and then
// becomes Clang.
//
//===----------------------------------------------------------------------===//

#include "driver/CommandLine.h"
#include "driver/CompileFlags.h"
#include "driver/Conflicts.h"
#include "driver/Exec.h"
#include "driver/Installation.h"
#include "driver/Job.h"
#include "driver/LinkFlags.h"
#include "driver/Request.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace heapprof::driver;

/// The arguments that make Clang do what \p Line asks for.
static Expected<Arguments> translate(const CommandLine &Line, bool IsCXX) {
  Expected<Request> Req = readRequest(Line);
  if (!Req)
    return Req.takeError();
  if (!Req->isActive())
    return Line.clangArguments();

  const Job TheJob = describeJob(Line, IsCXX);
  if (TheJob.LastPhase == Phase::None)
    return Line.clangArguments();
  if (Error E = checkConflicts(*Req, TheJob))
    return std::move(E);

  const Installation Install = Installation::ofThisProgram();
  Arguments Args = Line.extensibleClangArguments();
  addCompileFlags(Args, *Req, TheJob, Install);
  if (TheJob.LastPhase == Phase::Link)
    addLinkFlags(Args, *Req, TheJob.Link, Install);
  return Args;
}

/// Returns only if it fails.
static Error run(StringRef Name, ArrayRef<const char *> Argv) {
  const bool IsCXX = Name.contains("++");

  Expected<Arguments> Expanded = expandResponseFiles(Argv);
  if (!Expanded)
    return Expanded.takeError();

  Expected<Arguments> Args = translate(CommandLine(*Expanded), IsCXX);
  if (!Args)
    return Args.takeError();

  return execClang(clangPath(IsCXX), *Args);
}

int main(int Argc, char **Argv) {
  const StringRef Name = sys::path::filename(Argv[0]);
  const std::string Message =
      toString(run(Name, ArrayRef<const char *>(Argv + 1, Argv + Argc)));
  WithColor::error(errs(), Name) << Message << '\n';
  return 1;
}
