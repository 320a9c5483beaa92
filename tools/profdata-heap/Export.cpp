//===- Export.cpp - The `export` command ----------------------------------===//

#include "tools/profdata-heap/Command.h"
#include "tools/profdata-heap/Output.h"
#include "tools/profdata-heap/export/MemProfYaml.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral ExportExamples = R"(
EXAMPLES:
  profdata-heap export --format=memprof-yaml -o app.yaml app.heapdata
  llvm-profdata merge -o app.memprof app.yaml
)";

namespace {

enum class Format : uint8_t { MemProfYaml };

class ExportCommand final : public Command {
public:
  ExportCommand()
      : Command("export", "Convert profiles for another tool", ExportExamples) {
  }

  Error run() override {
    if (OutputFormat.getNumOccurrences() == 0)
      return createStringError("no format: name one with --format");
    Expected<View> V = Inputs.load(Paths);
    if (!V)
      return V.takeError();
    const Profile *P = &V->profile();
    if (Error E = checkExportableAsMemProf(*P))
      return E;
    return writeOutput(Output,
                       [&](raw_ostream &OS) { writeMemProfYaml(OS, *P); });
  }

private:
  InputPaths Paths{Sub};
  ViewOptions Inputs{Sub};
  cl::opt<Format> OutputFormat{
      "format", cl::desc("The format to write"),
      cl::values(clEnumValN(Format::MemProfYaml, "memprof-yaml",
                            "for llvm-profdata and -fmemory-profile-use")),
      cl::sub(Sub)};
  cl::opt<std::string> Output{"o", cl::value_desc("file"), cl::init("-"),
                              cl::desc("Write here, not to standard output"),
                              cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createExportCommand() {
  return std::make_unique<ExportCommand>();
}
