//===- CommandLine.h - The user's arguments, as Clang sees them -*- C++ -*-===//
//
// Parsing uses Clang's own option table, so the driver cannot mistake the value
// in `-o -shared` or `-MT -fheap-profile` for an option.
//
// Each of our flags may also follow `-mllvm`. Tools that only parse the source,
// such as clangd and clang-tidy, then pass over it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_DRIVER_COMMANDLINE_H
#define HEAPPROF_DRIVER_COMMANDLINE_H

#include "compat/LLVMVersions.h"
#include "driver/Arguments.h"

#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"

#include HEAPPROF_CLANG_OPTIONS_H

namespace heapprof::driver {

namespace options = HEAPPROF_CLANG_OPTIONS_NAMESPACE::options;

/// Replaces each `@file` by the arguments in it, by Clang's rules.
llvm::Expected<Arguments>
expandResponseFiles(llvm::ArrayRef<const char *> Argv);

class CommandLine {
public:
  /// \p Args must outlive this object and all that is read from it.
  explicit CommandLine(const Arguments &Args);

  const llvm::opt::InputArgList &parsed() const { return Parsed; }

  /// False if the last option lacks its value, which Clang will report.
  bool isComplete() const { return NumMissingValues == 0; }

  /// The -fheap-profile flags, valid or not, in their order.
  llvm::ArrayRef<llvm::StringRef> ownFlags() const { return OwnFlags; }

  /// All arguments but ownFlags().
  Arguments clangArguments() const;

  /// As clangArguments(), but without `--`, so that more options can follow.
  Arguments extensibleClangArguments() const;

private:
  Arguments clangArgumentsBefore(size_t End) const;

  const Arguments &Args;
  unsigned NumMissingValues = 0;
  llvm::opt::InputArgList Parsed;
  std::vector<llvm::StringRef> OwnFlags;
  std::vector<size_t> OwnFlagIndices;
};

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_COMMANDLINE_H
