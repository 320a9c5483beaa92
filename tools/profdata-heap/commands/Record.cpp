//===- Record.cpp - The `record` command ----------------------------------===//
//
// It sets up the environment, and then becomes the program. So the descriptors,
// signals and exit status need no passing on. With --pid, it attaches instead.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/attach/Recording.h"
#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/record/Environment.h"
#include "tools/profdata-heap/record/Executable.h"
#include <cmath>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral RecordExamples = R"(
EXAMPLES:
  profdata-heap record -- sqlite3 test.db .dump
  profdata-heap record -o runs/ --sample-bytes=524288 -- ./server --port 8080
  mpirun -n 4 profdata-heap record -o runs/rank-%r.heapraw -- ./solver
  profdata-heap record --pid=1234 --duration=30
)";

namespace {

class RecordCommand final : public Command {
public:
  RecordCommand()
      : Command("record", "Profile a program that was not rebuilt",
                RecordExamples) {}

  bool takesCommandLine() const override { return true; }

  Error run() override {
    if (Pid.getNumOccurrences() != 0)
      return attachToProcess();
    if (Duration.getNumOccurrences() != 0 || IgnoresSeccomp)
      return createStringError("--duration and --ignore-seccomp need --pid");
    if (Words.empty())
      return createStringError(
          "no program: name one after --, or a running one with --pid");
    Expected<Executable> Program =
        prepareToRecord(Words.front(), Output, ifGiven(SampleBytes));
    if (!Program)
      return Program.takeError();

    std::vector<char *> Argv;
    Argv.reserve(Words.size() + 1);
    for (std::string &Word : Words)
      Argv.push_back(Word.data());
    Argv.push_back(nullptr);
    // execvp gives a file that the kernel cannot run to the shell.
    const auto Execute = Program->Target.isForeign() ? execv : execvp;
    Execute(Program->Path.c_str(), Argv.data());
    if (errno == ENOEXEC)
      return createStringError("'" + Program->Path + "' is for " +
                               Program->Target.Triple +
                               ", which this system cannot run; register an "
                               "emulator such as qemu-user with binfmt_misc");
    return createFileError(Program->Path, errnoAsErrorCode());
  }

private:
  Error attachToProcess() const {
    if (!Words.empty())
      return createStringError("--pid goes with no program");
    if (Duration < 0 || !std::isfinite(Duration.getValue()))
      return createStringError("--duration: expected a number of seconds");
    if (SampleBytes > MaxSampleBytes)
      return createStringError("--sample-bytes: at most " +
                               Twine(MaxSampleBytes));
    return attach::recordProcess(
        {Pid, ifGiven(Duration), Output, ifGiven(SampleBytes), IgnoresSeccomp});
  }

  cl::opt<int> Pid{"pid", cl::value_desc("PID"),
                   cl::desc("Attach to this running process, until Ctrl-C"),
                   cl::sub(Sub)};
  cl::opt<double> Duration{"duration", cl::value_desc("seconds"),
                           cl::desc("With --pid, detach after this long"),
                           cl::sub(Sub)};
  cl::opt<bool> IgnoresSeccomp{
      "ignore-seccomp",
      cl::desc("With --pid, attach even if the process filters system calls"),
      cl::sub(Sub)};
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
