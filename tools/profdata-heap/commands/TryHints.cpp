//===- TryHints.cpp - The `try-hints` command -----------------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/record/Executable.h"
#include "tools/profdata-heap/support/Output.h"
#include "tools/profdata-heap/support/Terminal.h"
#include "tools/profdata-heap/trial/Reports.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral TryHintsExamples = R"(
Runs a program that was built with -fheap-profile-use, with HEAPPROF_HINTS=on
and off in turn. Reports wall time, CPU time, and peak and final resident
memory, each with a 95% interval. Every run gets the same standard input, and
the program's output is discarded.

EXAMPLES:
  profdata-heap try-hints -- ./app large-input.txt
  profdata-heap try-hints --runs=30 --format=json -- ./app <queries.sql
  profdata-heap try-hints --exit-status=10 -- ./solver problem.cnf
)";

/// Fails if an argument names a pipe, as the shell's <(...) does, which only
/// the first run could read. Standard input is fine, since it is replayed.
static Error refusePipes(ArrayRef<std::string> Arguments) {
  for (const StringRef Argument : Arguments) {
    const StringRef Path =
        Argument.starts_with("-") ? Argument.split('=').second : Argument;
    const bool IsStandard =
        Path.starts_with("/dev/std") ||
        is_contained({"/dev/fd/0", "/dev/fd/1", "/dev/fd/2"}, Path);
    if (!IsStandard &&
        sys::fs::get_file_type(Path) == sys::fs::file_type::fifo_file)
      return createStringError("'" + Path +
                               "' is a pipe, which can serve only one run; use "
                               "a file or standard input");
  }
  return Error::success();
}

namespace {

class TryHintsCommand final : public Command {
public:
  TryHintsCommand()
      : Command("try-hints", "Compare time and memory with hints on and off",
                TryHintsExamples) {}

  bool takesCommandLine() const override { return true; }

  Error run() override {
    if (Words.empty())
      return createStringError("no program: name one after --");
    if (Runs == 0)
      return createStringError("--runs must be at least 1");
    if (ExitStatus > UINT8_MAX)
      return createStringError("--exit-status must be at most 255");
    Expected<std::string> Path = findProgram(Words.front());
    if (!Path)
      return Path.takeError();
    const trial::Program P = {*Path, {Words.begin(), Words.end()}};
    if (Error E = refusePipes(ArrayRef(P.Words).drop_front()))
      return E;

    Expected<trial::Trial> Result =
        trial::runTrial(P, Runs, static_cast<int>(ExitStatus));
    if (!Result)
      return Result.takeError();
    const auto Write =
        OutputFormat == Format::Json ? trial::writeJson : trial::writeText;
    Error E = writeOutput(Output, [&](raw_ostream &OS) { Write(OS, *Result); });
    // A mistyped path must not cost the user a long measurement.
    if (E && Output != "-") {
      errs().enable_colors(wantsColor(errs()));
      Write(errs(), *Result);
    }
    return E;
  }

private:
  enum class Format : uint8_t { Text, Json };

  cl::opt<unsigned> Runs{
      "runs", cl::value_desc("N"), cl::init(10),
      cl::desc(
          "Measure N runs with hints on and N with hints off (default 10)"),
      cl::sub(Sub)};
  cl::opt<unsigned> ExitStatus{
      "exit-status", cl::value_desc("N"), cl::init(0),
      cl::desc("The status that every run must exit with (default 0)"),
      cl::sub(Sub)};
  cl::opt<Format> OutputFormat{
      "format", cl::desc("The format of the report"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::Json, "json", "for programs")),
      cl::sub(Sub)};
  OutputOption Output{Sub};
  cl::list<std::string> Words{
      cl::Positional, cl::desc("-- <program> <argument>..."), cl::sub(Sub)};
};

} // namespace

std::unique_ptr<Command> heapprof::createTryHintsCommand() {
  return std::make_unique<TryHintsCommand>();
}
