//===- Command.h - What commands share --------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMMANDS_COMMAND_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMMANDS_COMMAND_H

#include "profile/analysis/Cost.h"
#include "profile/analysis/Groups.h"
#include "profile/analysis/View.h"
#include "profile/import/Load.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <deque>
#include <memory>
#include <string>

namespace heapprof {

/// A subcommand. Constructing one registers its options.
class Command {
public:
  Command(llvm::StringRef Name, llvm::StringRef Description,
          llvm::StringRef Examples)
      : Sub(Name, Description), Examples(Examples) {}
  virtual ~Command() = default;

  llvm::StringRef name() const { return Sub.getName(); }
  llvm::StringRef examples() const { return Examples; }
  virtual llvm::Error run() = 0;
  /// Whether run(), though it succeeded, found a profile over its budget.
  virtual bool brokeBudget() const { return false; }
  /// Whether its first positional argument begins another program's command
  /// line, and so ends the options.
  virtual bool takesCommandLine() const { return false; }
  bool isFlag(llvm::StringRef Name) const {
    const llvm::cl::Option *Found = Sub.OptionsMap.lookup(Name);
    return Found && Found->getValueExpectedFlag() != llvm::cl::ValueRequired;
  }

protected:
  llvm::cl::SubCommand Sub;

private:
  llvm::StringRef Examples;
};

std::unique_ptr<Command> createMergeCommand();
std::unique_ptr<Command> createShowCommand();
std::unique_ptr<Command> createDiffCommand();
std::unique_ptr<Command> createCheckCommand();
std::unique_ptr<Command> createExportCommand();
std::unique_ptr<Command> createRecordCommand();
std::unique_ptr<Command> createTopCommand();
std::unique_ptr<Command> createTryHintsCommand();

constexpr int ExitBrokenBudget = 1;
constexpr int ExitBadUsageOrInput = 2;

/// From now on, running out of memory names the input and exits.
void exitWhenOutOfMemory();

/// The options of any command that reads profiles.
class InputOptions {
public:
  explicit InputOptions(llvm::cl::SubCommand &Sub);

  /// An argument "@FILE" stands for the paths that the file lists.
  llvm::Expected<Profile> load(llvm::ArrayRef<std::string> Arguments,
                               BadInputHandler OnBadInput = nullptr) const;

private:
  llvm::cl::list<std::string> BinaryDirs;
  llvm::cl::opt<std::string> Sysroot;
  /// These two have an element for each of thresholdSettings().
  std::deque<std::string> ThresholdHelp;
  std::deque<llvm::cl::opt<double>> ThresholdValues;
};

/// The options of any command that reports on profiles.
class ViewOptions {
public:
  explicit ViewOptions(llvm::cl::SubCommand &Sub);

  llvm::Expected<View> load(llvm::ArrayRef<std::string> Paths,
                            std::optional<Window> Time = std::nullopt) const;

private:
  llvm::Expected<Selection> selection() const;

  InputOptions Inputs;
  llvm::cl::list<std::string> Focus;
  llvm::cl::list<std::string> Ignore;
  llvm::cl::list<std::string> Wrappers;
  llvm::cl::list<std::string> SuppressionFiles;
  llvm::cl::opt<bool> Pools;
};

/// Prints the caveats on standard error, for a format with no place for them.
void warnOfCaveats(const View &V);

/// The positional arguments of a command that merges all of them.
struct InputPaths final : llvm::cl::list<std::string> {
  explicit InputPaths(llvm::cl::SubCommand &Sub);

private:
  llvm::cl::list<std::string> Lists;
};

/// Where a report goes.
struct OutputOption final : llvm::cl::opt<std::string> {
  explicit OutputOption(llvm::cl::SubCommand &Sub)
      : opt("o", llvm::cl::value_desc("file"), llvm::cl::init("-"),
            llvm::cl::desc("Write here, not to standard output"),
            llvm::cl::sub(Sub)) {}
};

/// Returns the value of \p Option, if it is on the command line.
template <typename T> std::optional<T> ifGiven(const llvm::cl::opt<T> &Option) {
  return valueIf<T>(Option.getNumOccurrences() != 0, Option);
}

struct GroupingOption final : llvm::cl::opt<Grouping> {
  GroupingOption(llvm::cl::SubCommand &Sub, bool OffersThreads);
};

/// Takes the name of a cost.
struct CostOption final : llvm::cl::opt<const Cost *> {
  CostOption(llvm::StringRef Name, llvm::StringRef Help,
             llvm::cl::SubCommand &Sub);

  /// The user's choice. The default is bytes, or leaked bytes for a source that
  /// knows live objects only.
  const Cost &costFor(const View &V) const;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMMANDS_COMMAND_H
