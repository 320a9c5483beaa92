//===- Main.cpp - heap-clang: Clang plus the -fheap-profile flags ---------===//
//
// Rewrites its command line into one that stock Clang understands, and then
// becomes Clang. Under the name of clang-scan-deps, it does the same for the
// command line that it is to scan.
//
//===----------------------------------------------------------------------===//

#include "driver/CacheMarkers.h"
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

namespace {
/// What to run for a compiler's command line.
struct Translation {
  Arguments Args;
  /// See CacheMarkers.h. These are empty if no markers are needed.
  std::string MarkedOutput;
  std::vector<StringRef> MarkedInputs;
};
} // namespace

static Expected<Translation> translate(const CommandLine &Line,
                                       const Toolchain &Tools) {
  Expected<Request> Req = readRequest(Line);
  if (!Req)
    return Req.takeError();
  Translation Result;
  const Job TheJob = Req->isActive() ? describeJob(Line, Tools) : Job();
  if (TheJob.LastPhase == Phase::None) {
    Result.Args = Line.clangArguments();
    return Result;
  }
  if (Error E = checkConflicts(*Req, TheJob, Tools))
    return std::move(E);
  const Installation Install(Tools, TheJob.CrossTarget);
  if (Error E = Install.complete(*Req, TheJob))
    return std::move(E);

  Result.Args = Line.extensibleClangArguments();
  addCompileFlags(Result.Args, *Req, TheJob, Install);
  if (TheJob.LastPhase == Phase::Link)
    addLinkFlags(Result.Args, *Req, TheJob.Link, Install);
  Result.MarkedOutput = TheJob.LineMarkersGoTo;
  if (!Result.MarkedOutput.empty())
    Result.MarkedInputs = Req->inputs();
  return Result;
}

static Expected<int> compile(StringRef Name, ArrayRef<const char *> Argv) {
  Expected<Toolchain> Tools = Toolchain::forName(Name);
  if (!Tools)
    return Tools.takeError();
  Expected<Arguments> Expanded = expandResponseFiles(Argv);
  if (!Expanded)
    return Expanded.takeError();
  const CommandLine Line(*Expanded);
  Expected<Translation> Run = translate(Line, *Tools);
  if (!Run)
    return Run.takeError();
  if (Run->MarkedInputs.empty())
    return execClang(Tools->clang(), Run->Args);
  return preprocessAndMark(Tools->clang(), Run->Args, Run->MarkedOutput,
                           Run->MarkedInputs);
}

/// CMake runs `clang-scan-deps OPTIONS -- COMPILER ARGUMENTS` on C++20 files.
static Expected<int> scanDependencies(StringRef Name,
                                      ArrayRef<const char *> Argv) {
  const ArrayRef<const char *> Options =
      Argv.take_until([](StringRef Arg) { return Arg == "--"; });
  const ArrayRef<const char *> Command = Argv.drop_front(Options.size());
  const bool HasCompiler = Command.size() >= 2;
  Expected<Toolchain> Tools =
      Toolchain::forName(HasCompiler ? StringRef(Command[1]) : Name);
  if (!Tools)
    return Tools.takeError();

  Arguments Args(Options.begin(), Options.end());
  if (HasCompiler) {
    Expected<Arguments> Expanded = expandResponseFiles(Command.drop_front(2));
    if (!Expanded)
      return Expanded.takeError();
    Expected<Translation> Run = translate(CommandLine(*Expanded), *Tools);
    if (!Run)
      return Run.takeError();
    append_values(Args, "--", Tools->clang());
    append_range(Args, Run->Args);
  }
  return joinErrors(execClang(Tools->program("clang-scan-deps"), Args),
                    createStringError("install clang-tools-" +
                                      Twine(Tools->version()) + " for it"));
}

int main(int Argc, char **Argv) {
  const StringRef Name = sys::path::filename(Argv[0]);
  const ArrayRef<const char *> Args(Argv + 1, Argv + Argc);
  Expected<int> Status = Name.contains("scan-deps")
                             ? scanDependencies(Name, Args)
                             : compile(Name, Args);
  if (Status)
    return *Status;
  WithColor::error(errs(), Name) << toString(Status.takeError()) << '\n';
  return 1;
}
