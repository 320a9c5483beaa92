//===- Export.cpp - The `export` command ----------------------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/export/Exports.h"
#include "tools/profdata-heap/support/Output.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral ExportExamples = R"(
EXAMPLES:
  profdata-heap export --format=pprof --cost=peak -o app.pb.gz app.heapdata
  profdata-heap export --format=folded --cost=accesses app.heapdata | flamegraph.pl >app.svg
  profdata-heap export --format=dhat -o dhat.json app.heapdata
  profdata-heap export --format=massif -o massif.out app.heapdata
  profdata-heap export --format=memprof-yaml -o app.yaml app.heapdata
)";

namespace {

struct Format {
  StringLiteral Name;
  StringLiteral Description;
  Error (*Check)(const View &, const Cost &);
  void (*Write)(raw_ostream &, const View &, const Cost &);
  bool HasCost = false;
  bool IsBinary = false;
  /// The file itself says that its figures are estimates.
  bool MarksEstimates = false;
};

constexpr Format Formats[] = {
    {.Name = "pprof",
     .Description = "for pprof",
     .Check = checkPprof,
     .Write = writePprof,
     .HasCost = true,
     .IsBinary = true,
     .MarksEstimates = true},
    {.Name = "folded",
     .Description = "for flamegraph.pl and speedscope",
     .Check = checkFolded,
     .Write = writeFolded,
     .HasCost = true},
    {.Name = "dhat",
     .Description = "for Valgrind's dh_view.html",
     .Check = checkDhat,
     .Write = writeDhat,
     .MarksEstimates = true},
    {.Name = "massif",
     .Description = "for ms_print and massif-visualizer",
     .Check = checkMassif,
     .Write = writeMassif},
    {.Name = "memprof-yaml",
     .Description = "for llvm-profdata and -fmemory-profile-use",
     .Check = checkMemProfYaml,
     .Write = writeMemProfYaml},
};

class ExportCommand final : public Command {
public:
  ExportCommand()
      : Command("export", "Convert profiles for another tool", ExportExamples) {
    for (const Format &F : Formats)
      OutputFormat.getParser().addLiteralOption(F.Name, &F, F.Description);
  }

  Error run() override;

private:
  Error write(const Format &F, const View &V, const Cost &By) const;

  InputPaths Paths{Sub};
  ViewOptions Inputs{Sub};
  cl::opt<const Format *> OutputFormat{"format",
                                       cl::desc("The format to write"),
                                       cl::init(nullptr), cl::sub(Sub)};
  CostOption ChosenCost{
      "cost",
      "The cost of folded stacks, or that pprof opens with (default bytes)",
      Sub};
  OutputOption Output{Sub};
};

} // namespace

Error ExportCommand::write(const Format &F, const View &V,
                           const Cost &By) const {
  bool Refused = false;
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        Refused = F.IsBinary && OS.is_displayed();
        if (!Refused)
          F.Write(OS, V, By);
      }))
    return E;
  if (Refused)
    return createStringError("--format=" + F.Name +
                             " is not for a terminal: name a file with -o");
  return Error::success();
}

Error ExportCommand::run() {
  const Format *F = OutputFormat;
  if (!F)
    return createStringError("no format: name one with --format");
  if (ChosenCost.getNumOccurrences() != 0 && !F->HasCost)
    return createStringError("--format=" + F->Name + " has no --cost");
  Expected<View> V = Inputs.load(Paths);
  if (!V)
    return V.takeError();
  const Cost &By = ChosenCost.costFor(*V);
  if (Error E = F->Check(*V, By))
    return E;
  if (V->profile().isEstimated() && !F->MarksEstimates)
    printWarning("the figures are estimated from samples");
  warnOfCaveats(*V);
  return write(*F, *V, By);
}

std::unique_ptr<Command> heapprof::createExportCommand() {
  return std::make_unique<ExportCommand>();
}
