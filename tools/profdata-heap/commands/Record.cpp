//===- Record.cpp - The `record` command ----------------------------------===//
//
// It sets up the environment, and then becomes the program. So the descriptors,
// signals and exit status need no passing on.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/record/Environment.h"
#include "tools/profdata-heap/record/Executable.h"
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral RecordExamples = R"(
EXAMPLES:
  profdata-heap record -- sqlite3 test.db .dump
  profdata-heap record -o runs/ --sample-bytes=524288 -- ./server --port 8080
  mpirun -n 4 profdata-heap record -o runs/rank-%r.heapraw -- ./solver
)";

namespace {

class RecordCommand final : public Command {
public:
  RecordCommand()
      : Command("record", "Profile a program that was not rebuilt",
                RecordExamples) {}

  bool takesCommandLine() const override { return true; }

  Error run() override {
    if (Words.empty())
      return createStringError("no program: name one after --");
    Expected<std::string> Path = findProgram(Words.front());
    if (!Path)
      return Path.takeError();
    if (Error E = inspectProgram(*Path))
      return E;
    if (Error E = setRuntimeOptions(Output, ifGiven(SampleBytes)))
      return E;
    if (Error E = setPreload())
      return E;

    std::vector<char *> Argv;
    Argv.reserve(Words.size() + 1);
    for (std::string &Word : Words)
      Argv.push_back(Word.data());
    Argv.push_back(nullptr);
    execvp(Path->c_str(), Argv.data());
    return createFileError(*Path, errnoAsErrorCode());
  }

private:
  cl::opt<std::string> Output{
      "o", cl::value_desc("pattern"),
      cl::desc("The profiles' file or folder; %p is the pid, %h the host, %e "
               "the program, %r the rank, %n the dump's number, %t its time"),
      cl::sub(Sub)};
  cl::opt<uint64_t> SampleBytes{
      "sample-bytes", cl::value_desc("N"),
      cl::desc("Track one allocation in about N bytes, and estimate the rest"),
      cl::sub(Sub)};
  cl::list<std::string> Words{
      cl::Positional, cl::desc("-- <program> <argument>..."), cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createRecordCommand() {
  return std::make_unique<RecordCommand>();
}
