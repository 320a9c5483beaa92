//===- CommandLine.cpp - The user's arguments, as Clang sees them ---------===//

#include "driver/CommandLine.h"

#include "clang/Options/Options.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
namespace options = clang::options;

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
  return clang::getDriverOptTable().ParseArgs(
      Argv, MissingIndex, NumMissingValues,
      opt::Visibility(options::ClangOption));
}

/// The prefixes are short, so that a misspelling gets our message, not Clang's.
static bool looksLikeOwnFlag(StringRef Arg) {
  return Arg.starts_with("-fheap") || Arg.starts_with("-fno-heap");
}

CommandLine::CommandLine(const Arguments &Args)
    : Args(Args), Parsed(parse(Args, NumMissingValues)) {
  for (const opt::Arg *Unknown : Parsed.filtered(options::OPT_UNKNOWN))
    if (looksLikeOwnFlag(Args[Unknown->getIndex()]))
      OwnFlagIndices.push_back(Unknown->getIndex());
}

std::vector<StringRef> CommandLine::ownFlags() const {
  std::vector<StringRef> Flags;
  Flags.reserve(OwnFlagIndices.size());
  for (const size_t Index : OwnFlagIndices)
    Flags.emplace_back(Args[Index]);
  return Flags;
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
