//===- Command.h - What commands share --------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMMAND_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMMAND_H

#include "profile/Load.h"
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

protected:
  llvm::cl::SubCommand Sub;

private:
  llvm::StringRef Examples;
};

std::unique_ptr<Command> createMergeCommand();
std::unique_ptr<Command> createShowCommand();
std::unique_ptr<Command> createExportCommand();

/// The arguments of any command that reads profiles.
class InputOptions {
public:
  explicit InputOptions(llvm::cl::SubCommand &Sub);

  llvm::Expected<Profile> load(BadInputHandler OnBadInput = nullptr) const;

private:
  llvm::cl::list<std::string> Paths;
  llvm::cl::list<std::string> BinaryDirs;
  llvm::cl::opt<std::string> Sysroot;
  /// These two have an element for each of thresholdSettings().
  std::deque<std::string> ThresholdHelp;
  std::deque<llvm::cl::opt<double>> ThresholdValues;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMMAND_H
