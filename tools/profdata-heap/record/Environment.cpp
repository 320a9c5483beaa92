//===- Environment.cpp - What a recorded program inherits -----------------===//

#include "tools/profdata-heap/record/Environment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <cerrno>
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral PreloadName = "libheapprof_preload.so";
/// Is set if the user named no output, so that a program's own default holds.
constexpr StringLiteral FallbackVariable = "HEAPPROF_RECORD_FALLBACK";

static std::vector<std::string> listIn(StringRef Variable,
                                       StringRef Separators) {
  const std::string Text = sys::Process::GetEnv(Variable).value_or("");
  SmallVector<StringRef> Entries;
  SplitString(Text, Entries, Separators);
  return {Entries.begin(), Entries.end()};
}

static void setVariable(StringLiteral Name, const std::string &Value) {
  setenv(Name.str().c_str(), Value.c_str(), /*replace=*/1);
}

/// Removes a key from the settings of HEAPPROF_OPTIONS, and returns its value.
static std::string takeSetting(std::vector<std::string> &Settings,
                               StringRef Key) {
  std::string Value;
  erase_if(Settings, [&](StringRef Setting) {
    const auto [Name, Text] = Setting.split('=');
    if (Name.trim() != Key)
      return false;
    Value = Text.trim();
    return true;
  });
  return Value;
}

Error heapprof::checkWritable(StringRef Pattern) {
  const StringRef Known = Pattern.substr(0, Pattern.find('%'));
  // A folder, a device or a pipe is itself what is written.
  StringRef Path = Known;
  if (Known != Pattern || sys::fs::is_regular_file(Path))
    Path = Known.substr(0, Known.rfind('/') + 1);
  const StringRef Wanted = Path;
  while (!Path.empty() && !sys::fs::exists(Path))
    Path = sys::path::parent_path(Path);
  const std::string Existing = Path.empty() ? "." : Path.str();
  std::error_code Cause = sys::fs::access(Existing, sys::fs::AccessMode::Write);
  if (Path != Wanted && !sys::fs::is_directory(Existing))
    Cause = std::make_error_code(std::errc::not_a_directory);
  if (!Cause)
    return Error::success();
  return createStringError("cannot write profiles in '" + Existing + "': " +
                           Cause.message() + "; name another place with -o");
}

static Expected<std::string> absolutePattern(StringRef Pattern) {
  if (Pattern == "-")
    return createStringError("-o: standard output is the program's; name a "
                             "file or a folder");
  if (Error E = checkWritable(Pattern))
    return E;
  if (Pattern.starts_with("/"))
    return Pattern.str();
  SmallString<256> Folder;
  if (const std::error_code Cause = sys::fs::current_path(Folder))
    return createStringError("cannot find the current folder: " +
                             Cause.message());
  std::string Result;
  for (const char C : StringRef(Folder).rtrim('/'))
    Result.append(C == '%' ? 2 : 1, C);
  return Result + "/" + Pattern.str();
}

/// Returns what LD_PRELOAD must say to find the runtime.
static Expected<std::string> locateRuntime(const Processor &Target) {
  const std::string Tool =
      sys::fs::getMainExecutable(program_invocation_name, nullptr);
  const std::string Folder =
      sys::path::parent_path(sys::path::parent_path(Tool)).str() +
      "/" HEAPPROF_LIB_DIR;
  const std::string Path = Folder + "/" + PreloadName.str();
  if (access(Path.c_str(), R_OK) != 0)
    return createFileError(Path, errnoAsErrorCode());

  // An emulated program can start programs of either processor. Given both
  // folders to search, each loader passes over the library of the other.
  std::vector<std::string> Search = {Folder};
  if (Target.isForeign()) {
    Search.push_back(Folder + "/" + Target.Triple.str());
    if (!sys::fs::exists(Search.back() + "/" + PreloadName))
      return createStringError("the program is for " + Target.Triple +
                               ", for which this heapprof has no runtime; "
                               "build it again with -DHEAPPROF_CROSS_TARGETS=" +
                               Target.Triple);
  }

  // The loader has no quoting. It splits LD_PRELOAD at colons and spaces, and
  // LD_LIBRARY_PATH at colons and semicolons.
  if (!Target.isForeign() && Folder.find_first_of(": ") == std::string::npos)
    return Path;
  if (Folder.find_first_of(":;") != std::string::npos)
    return createStringError("the loader cannot preload from '" + Folder +
                             "'; move heapprof to a path without ':' or ';'");
  if (const char *Others = getenv("LD_LIBRARY_PATH"); Others && *Others != '\0')
    Search.emplace_back(Others);
  setVariable("LD_LIBRARY_PATH", join(Search, ":"));
  return PreloadName.str();
}

Error heapprof::setPreload(const Processor &Target) {
  Expected<std::string> Runtime = locateRuntime(Target);
  if (!Runtime)
    return Runtime.takeError();
  std::vector<std::string> Existing = listIn("LD_PRELOAD", ": ");
  // It is there if this process is itself being recorded.
  erase_if(Existing, [](StringRef Library) {
    return sys::path::filename(Library) == PreloadName;
  });
  Existing.insert(Existing.begin(), *Runtime);
  setVariable("LD_PRELOAD", join(Existing, ":"));
  return Error::success();
}

Error heapprof::setRuntimeOptions(StringRef Output,
                                  std::optional<uint64_t> SampleBytes) {
  std::vector<std::string> Settings = listIn("HEAPPROF_OPTIONS", ":");
  if (SampleBytes) {
    if (*SampleBytes > MaxSampleBytes)
      return createStringError("--sample-bytes: at most " +
                               Twine(MaxSampleBytes));
    takeSetting(Settings, "sample_bytes");
    Settings.push_back("sample_bytes=" + utostr(*SampleBytes));
  }

  std::string Pattern = takeSetting(Settings, "output");
  if (!Output.empty())
    Pattern = Output;
  if (!Pattern.empty())
    unsetenv(FallbackVariable.str().c_str());
  else
    Pattern = sys::Process::GetEnv(OutputVariable).value_or("");
  if (Pattern.empty())
    setVariable(FallbackVariable, "1");
  Expected<std::string> Absolute = absolutePattern(Pattern);
  if (!Absolute)
    return Absolute.takeError();
  setVariable(OutputVariable, *Absolute);
  if (Settings.empty())
    unsetenv("HEAPPROF_OPTIONS");
  else
    setVariable("HEAPPROF_OPTIONS", join(Settings, ":"));
  return Error::success();
}
