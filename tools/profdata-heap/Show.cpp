//===- Show.cpp - The `show` command --------------------------------------===//

#include "tools/profdata-heap/Command.h"
#include "tools/profdata-heap/Output.h"
#include "tools/profdata-heap/Report.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral ShowExamples = R"(
EXAMPLES:
  profdata-heap show app.heapdata
  profdata-heap show --sort=leaked --top=3 --full-stacks *.heapraw
  profdata-heap show --format=json -o app.json app.heapdata
)";

namespace {

enum class Format : uint8_t { Text, Json };

class ShowCommand final : public Command {
public:
  ShowCommand() : Command("show", "Report on profiles", ShowExamples) {
    for (const Cost &C : allCosts())
      SortBy.getParser().addLiteralOption(C.Name, &C, C.Description);
  }

  Error run() override {
    Expected<Profile> P = Inputs.load();
    if (!P)
      return P.takeError();
    ReportOptions Options{*SortBy.getValue(), std::nullopt, FullStacks};
    if (Top.getNumOccurrences() != 0)
      Options.Top = Top;
    auto *Write =
        OutputFormat == Format::Json ? writeJsonReport : writeTextReport;
    return writeOutput(Output,
                       [&](raw_ostream &OS) { Write(OS, *P, Options); });
  }

private:
  InputOptions Inputs{Sub};
  cl::opt<Format> OutputFormat{
      "format", cl::desc("The format of the report"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::Json, "json", "for programs")),
      cl::sub(Sub)};
  cl::opt<const Cost *> SortBy{
      "sort", cl::desc("The cost to rank contexts by (default bytes)"),
      cl::init(findCost("bytes")), cl::sub(Sub)};
  cl::opt<size_t> Top{
      "top", cl::value_desc("N"),
      cl::desc("List N contexts (default 10 as text, all as JSON)"),
      cl::sub(Sub)};
  cl::opt<bool> FullStacks{
      "full-stacks", cl::desc("Print every frame, with full names and paths"),
      cl::sub(Sub)};
  cl::opt<std::string> Output{"o", cl::value_desc("file"), cl::init("-"),
                              cl::desc("Write here, not to standard output"),
                              cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createShowCommand() {
  return std::make_unique<ShowCommand>();
}
