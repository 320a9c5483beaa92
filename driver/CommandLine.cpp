//===- CommandLine.cpp - The user's arguments, as Clang sees them ---------===//

#include "driver/CommandLine.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace heapprof::driver {

Expected<Arguments> expandResponseFiles(ArrayRef<const char *> Argv) {
  cl::TokenizerCallback Tokenizer = cl::TokenizeGNUCommandLine;
  for (const StringRef Arg : Argv) {
    if (Arg == "--rsp-quoting=windows")
      Tokenizer = cl::TokenizeWindowsCommandLine;
    else if (Arg == "--rsp-quoting=posix")
      Tokenizer = cl::TokenizeGNUCommandLine;
  }

  BumpPtrAllocator Storage;
  SmallVector<const char *> Expanded(Argv);
  if (Error E = cl::ExpansionContext(Storage, Tokenizer)
                    .expandResponseFiles(Expanded))
    return std::move(E);
  return Arguments(Expanded.begin(), Expanded.end());
}

static opt::InputArgList parse(const Arguments &Args,
                               unsigned &NumMissingValues) {
  SmallVector<const char *> Argv;
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());
  unsigned MissingIndex = 0;
  return HEAPPROF_CLANG_OPTIONS_NAMESPACE::getDriverOptTable().ParseArgs(
      Argv, MissingIndex, NumMissingValues,
      opt::Visibility(options::ClangOption));
}

/// The prefixes are short, so that a misspelling gets our message, not Clang's.
static bool looksLikeOwnFlag(StringRef Arg) {
  return Arg.starts_with("-fheap") || Arg.starts_with("-fno-heap");
}

CommandLine::CommandLine(const Arguments &Args)
    : Args(Args), Parsed(parse(Args, NumMissingValues)) {
  for (const opt::Arg *Each :
       Parsed.filtered(options::OPT_UNKNOWN, options::OPT_mllvm)) {
    const size_t First = Each->getIndex();
    const bool IsWrapped = Each->getOption().matches(options::OPT_mllvm);
    const StringRef Flag =
        IsWrapped ? StringRef(Each->getValue()) : Args[First];
    if (!looksLikeOwnFlag(Flag))
      continue;
    OwnFlags.push_back(Flag);
    OwnFlagIndices.push_back(First);
    if (Args[First] == "-mllvm")
      OwnFlagIndices.push_back(First + 1);
  }
}

Arguments CommandLine::clangArgumentsBefore(size_t End) const {
  Arguments Result;
  for (size_t Index = 0; Index != End; ++Index)
    if (!binary_search(OwnFlagIndices, Index))
      Result.push_back(Args[Index]);
  return Result;
}

Arguments CommandLine::clangArguments() const {
  return clangArgumentsBefore(Args.size());
}

Arguments CommandLine::extensibleClangArguments() const {
  const opt::Arg *DashDash = Parsed.getLastArg(options::OPT__DASH_DASH);
  if (!DashDash)
    return clangArguments();

  Arguments Result = clangArgumentsBefore(DashDash->getIndex());
  for (const StringRef Input : DashDash->getValues()) {
    const bool LooksLikeOption = Input.starts_with("-") && Input != "-";
    Result.push_back((LooksLikeOption ? "./" : "") + Input.str());
  }
  return Result;
}

} // namespace heapprof::driver
