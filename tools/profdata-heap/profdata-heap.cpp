//===- profdata-heap.cpp - Merge and report heap profiles -----------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include <array>

using namespace llvm;
using namespace heapprof;

constexpr StringRef GeneralExamples = R"(
EXAMPLES:
  heap-clang -O2 -fheap-profile app.c -o app && ./app
  profdata-heap record ./not-rebuilt
  profdata-heap top 1234
  profdata-heap merge -o app.heapdata *.heapraw
  profdata-heap show app.heapdata
  profdata-heap diff old.heapdata app.heapdata
  profdata-heap check app.heapdata --max=peak=64MiB
  profdata-heap try-hints ./hinted-app
)";

/// LLVM's libraries register options of their own. Hiding them is not
/// enough: they would still be accepted, and suggested for misspellings.
static void removeLlvmOptions() {
  SmallPtrSet<cl::Option *, 32> Unwanted;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (!is_contained({"help", "help-hidden", "version"}, Name))
      Unwanted.insert(Option);
  for (cl::Option *Option : Unwanted)
    Option->removeArgument();
}

/// Puts "--" before a command's first positional argument, unless it is there.
static void endOptions(const Command &Chosen, std::vector<const char *> &Args) {
  for (size_t Index = 2; Index < Args.size(); ++Index) {
    const StringRef Arg = Args[Index];
    if (Arg == "--")
      return;
    if (!Arg.starts_with("-")) {
      Args.insert(Args.begin() + static_cast<ptrdiff_t>(Index), "--");
      return;
    }
    // The next one is this option's value.
    if (!Arg.contains('=') && !Chosen.isFlag(Arg.ltrim('-')))
      ++Index;
  }
}

static int fail(const Twine &Message) {
  printError(Message.str());
  return ExitBadUsageOrInput;
}

/// "@FILE" is a list of inputs or a program's argument, but LLVM would expand
/// it as a response file. So each "@" is hidden until an option of our own,
/// which goes at \p FirstOption, shows that parsing has begun.
static bool parseWithoutResponseFiles(std::vector<const char *> Args,
                                      int FirstOption) {
  static std::vector<char *> Hidden;
  for (const char *Arg : drop_begin(Args))
    if (*Arg == '@')
      *Hidden.emplace_back(const_cast<char *>(Arg)) = '_';
  static cl::opt<bool> Reveal("parsing-begins", cl::ReallyHidden,
                              cl::sub(cl::SubCommand::getAll()),
                              cl::callback([](const bool &) {
                                for (char *First : Hidden)
                                  *First = '@';
                              }));
  if (!Hidden.empty())
    Args.insert(Args.begin() + FirstOption, "--parsing-begins");
  return cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                     "merge and report heap profiles\n",
                                     &errs());
}

int main(int Argc, char **Argv) {
  exitWhenOutOfMemory();
  removeLlvmOptions();
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << ToolName << " " HEAPPROF_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  const std::array Commands = {createMergeCommand(),  createShowCommand(),
                               createDiffCommand(),   createCheckCommand(),
                               createExportCommand(), createRecordCommand(),
                               createTopCommand(),    createTryHintsCommand()};

  StringRef Name = Argc > 1 ? Argv[1] : "";
  const auto *Chosen =
      find_if(Commands, [&](const auto &C) { return C->name() == Name; });
  const bool HasCommand = Chosen != Commands.end();
  if (!HasCommand && !Name.empty() && !Name.starts_with("-"))
    return fail("unknown command '" + Name + "'; try '" + ToolName +
                " --help'");

  cl::extrahelp Examples(HasCommand ? (*Chosen)->examples() : GeneralExamples);
  cl::opt<bool> ShortHelp("h", cl::Hidden, cl::sub(cl::SubCommand::getAll()));
  std::vector<const char *> Args(Argv, Argv + Argc);
  if (HasCommand && (*Chosen)->takesCommandLine())
    endOptions(**Chosen, Args);
  if (!parseWithoutResponseFiles(Args, HasCommand ? 2 : 1))
    return ExitBadUsageOrInput;
  if (ShortHelp) {
    cl::PrintHelpMessage(/*Hidden=*/false, /*Categorized=*/true);
    outs() << Examples.morehelp;
    return 0;
  }
  if (!HasCommand)
    return fail("no command; try '" + ToolName + " --help'");
  if (Error E = (*Chosen)->run())
    return fail(toString(std::move(E)));
  return (*Chosen)->brokeBudget() ? ExitBrokenBudget : 0;
}
