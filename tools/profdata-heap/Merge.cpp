//===- Merge.cpp - The `merge` command ------------------------------------===//

#include "profile/MergedFile.h"
#include "tools/profdata-heap/Command.h"
#include "tools/profdata-heap/Output.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral MergeExamples = R"(
EXAMPLES:
  profdata-heap merge -o app.heapdata *.heapraw
  profdata-heap merge -o all.heapdata all.heapdata new-runs/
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
    Expected<Profile> P = Inputs.load();
    if (!P)
      return P.takeError();
    Expected<std::string> Bytes = encodeMergedFile(*P);
    if (!Bytes)
      return createFileError(Output, Bytes.takeError());
    return writeOutput(Output, [&](raw_ostream &OS) { OS << *Bytes; });
  }

private:
  InputOptions Inputs{Sub};
  cl::opt<std::string> Output{
      "o", cl::value_desc("file"),
      cl::desc("The merged profile to write; it may be an input too"),
      cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createMergeCommand() {
  return std::make_unique<MergeCommand>();
}
