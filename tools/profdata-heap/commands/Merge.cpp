//===- Merge.cpp - The `merge` command ------------------------------------===//

#include "profile/io/MergedFile.h"
#include "profile/plan/Planner.h"
#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral MergeExamples = R"(
EXAMPLES:
  profdata-heap merge -o app.heapdata *.heapraw
  profdata-heap merge -o all.heapdata all.heapdata new-runs/
  find runs -name '*.heapraw' | profdata-heap merge -o app.heapdata --input-files=-
  profdata-heap merge -o app.heapdata --binary-dir=build/bin --long-percent=80 runs/
)";

namespace {

class MergeCommand final : public Command {
public:
  MergeCommand()
      : Command("merge", "Symbolize profiles and combine them into one file",
                MergeExamples) {}

  Error run() override {
    if (Output.empty())
      return createStringError("no output: name one with -o");
    Expected<Profile> P = Inputs.load(Paths, [&](StringRef Path, Error E) {
      return skipOrFail(Path, std::move(E));
    });
    if (!P)
      return P.takeError();
    Expected<std::string> Bytes = encodeMergedFile(*P, hints::makePlan(*P));
    if (!Bytes)
      return createFileError(Output, Bytes.takeError());
    return writeOutput(Output, [&](raw_ostream &OS) { OS << *Bytes; });
  }

private:
  Error skipOrFail(StringRef Path, Error E) const {
    if (!SkipBadInputs)
      return E;
    const std::string Cause = toString(std::move(E));
    // It may be a later heapprof's, and the only record of many runs.
    if (sys::fs::equivalent(Path, Output))
      return createStringError(Cause + "; not skipped, as it is the output");
    printWarning(Cause + "; skipped");
    return Error::success();
  }

  InputPaths Paths{Sub};
  InputOptions Inputs{Sub};
  cl::opt<bool> SkipBadInputs{
      "skip-bad-inputs",
      cl::desc("Leave out inputs that cannot be read, and name each"),
      cl::sub(Sub)};
  cl::opt<std::string> Output{
      "o", cl::value_desc("file"),
      cl::desc("The merged profile to write; it may be an input too"),
      cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createMergeCommand() {
  return std::make_unique<MergeCommand>();
}
