//===- Command.cpp - What commands share ----------------------------------===//

#include "tools/profdata-heap/Command.h"
#include "profile/Units.h"
#include "tools/profdata-heap/Output.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace heapprof;

static cl::OptionCategory &thresholdCategory() {
  static cl::OptionCategory Category("Thresholds of the classes");
  return Category;
}

InputOptions::InputOptions(cl::SubCommand &Sub)
    : Paths(cl::Positional, cl::desc("<profile or folder>..."), cl::sub(Sub)),
      BinaryDirs(
          "binary-dir", cl::value_desc("folder"),
          cl::desc("Look for binaries and debug files here first (repeatable)"),
          cl::sub(Sub)),
      Sysroot("sysroot", cl::value_desc("folder"),
              cl::desc("A copy of the root folder of the profiled machine"),
              cl::sub(Sub)) {
  for (const ThresholdSetting &Setting : thresholdSettings()) {
    ThresholdHelp.push_back(Setting.Help.str() + " (default " +
                            formatNumber(Thresholds().*Setting.Member) + ")");
    ThresholdValues.emplace_back(StringRef(Setting.Name),
                                 cl::desc(ThresholdHelp.back()),
                                 cl::cat(thresholdCategory()), cl::sub(Sub));
  }
}

static Error checkFolder(const cl::Option &Option, StringRef Path) {
  if (sys::fs::is_directory(Path))
    return Error::success();
  return createStringError("--" + Option.ArgStr + ": '" + Path +
                           "' is not a folder");
}

Expected<Profile> InputOptions::load(BadInputHandler OnBadInput) const {
  if (Paths.empty())
    return createStringError("no input: name a profile, or a folder of them");
  for (const std::string &Dir : BinaryDirs)
    if (Error E = checkFolder(BinaryDirs, Dir))
      return E;
  if (!Sysroot.empty())
    if (Error E = checkFolder(Sysroot, Sysroot))
      return E;

  SmallVector<ThresholdOverride> Overrides;
  for (auto [Setting, Value] : zip_equal(thresholdSettings(), ThresholdValues))
    if (Value.getNumOccurrences() != 0)
      Overrides.push_back({Setting.Member, Value});
  std::unique_ptr<Symbolizer> Symbols = createElfSymbolizer(
      {{BinaryDirs.begin(), BinaryDirs.end()}, Sysroot}, printWarning);
  return loadProfiles(Paths, *Symbols, Overrides, OnBadInput);
}
