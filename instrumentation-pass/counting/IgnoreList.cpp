//===- IgnoreList.cpp - Functions that the user wants left alone ----------===//

#include "instrumentation-pass/counting/IgnoreList.h"
#include "profile/io/TextFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <utility>

using namespace llvm;

namespace heapprof {

constexpr StringLiteral SectionName = "heap-profile";

/// Drops the spaces that SpecialCaseList would take as part of a pattern, and
/// rejects the entries that it would silently never match.
static Expected<std::string> tidy(StringRef Text) {
  std::string Result;
  bool InOurSection = true;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line = Line.trim();
    if (Line.starts_with("["))
      InOurSection = Line.contains(SectionName);
    if (Line.empty() || Line.starts_with("#") || Line.starts_with("[")) {
      Result += (Line + "\n").str();
      continue;
    }

    auto [Kind, Entry] = Line.split(':');
    Kind = Kind.rtrim();
    if (InOurSection &&
        !is_contained({"fun", "src", "mainfile", "global", "type"}, Kind))
      return createStringError("line " + Twine(Number) + ": '" + Line +
                               "' must start with fun:, src: or mainfile:");
    const auto [Pattern, Category] = Entry.split(" #").first.split('=');
    Result += (Kind + ":" + Pattern.trim()).str();
    if (!Category.empty())
      Result += ("=" + Category.trim()).str();
    Result += '\n';
  }
  return Result;
}

static Expected<std::unique_ptr<SpecialCaseList>> parse(StringRef Text) {
  std::string Message;
  if (auto List = SpecialCaseList::create(
          MemoryBuffer::getMemBuffer(Text).get(), Message))
    return List;
  return createStringError(Message);
}

Error IgnoreList::add(StringRef Path) {
  Expected<std::string> Decoded = readTextFile(Path);
  if (!Decoded)
    return Decoded.takeError();
  Expected<std::string> Text = tidy(*Decoded);
  if (!Text)
    return Text.takeError();
  if (Error E = parse(*Text).takeError())
    return E;

  // Each part has all the section headers and comments up to its end.
  std::string Headers;
  std::string Part;
  bool IsException = false;
  for (const StringRef Line : split(*Text, '\n')) {
    if (Line.empty() || Line.starts_with("#") || Line.starts_with("[")) {
      Headers += (Line + "\n").str();
    } else if (Line.ends_with("=sanitize") != IsException) {
      Parts.push_back(cantFail(parse(std::exchange(Part, Headers))));
      IsException = !IsException;
    }
    Part += (Line + "\n").str();
  }
  Parts.push_back(cantFail(parse(Part)));
  return Error::success();
}

Expected<IgnoreList> IgnoreList::read(ArrayRef<std::string> Paths) {
  IgnoreList Result;
  for (const std::string &Path : Paths)
    if (Error E = Result.add(Path))
      return createFileError(Path, std::move(E));
  return Result;
}

namespace {
/// One of the names under which a list may mention a function.
struct Query {
  StringRef Kind;
  std::string Name;
};
} // namespace

/// Adds, for example, `_ZN2ns1fEi`, `ns::f(int)` and `ns::f`.
static void addFunctionNames(StringRef Symbol, std::vector<Query> &Queries) {
  const std::string Mangled = GlobalValue::dropLLVMManglingEscape(Symbol).str();
  Queries.push_back({"fun", Mangled});

  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()))
    return;
  for (char *Name : {Demangler.finishDemangle(nullptr, nullptr),
                     Demangler.getFunctionName(nullptr, nullptr)}) {
    if (Name)
      Queries.push_back({"fun", Name});
    std::free(Name);
  }
}

/// Adds \p Path as the compiler spelled it, and as an absolute path.
static void addFileNames(StringRef Kind, StringRef Directory, StringRef Path,
                         std::vector<Query> &Queries) {
  Queries.push_back({Kind, Path.str()});
  SmallString<128> Absolute(Path);
  if (!Directory.empty() && sys::path::is_relative(Path)) {
    Absolute = Directory;
    sys::path::append(Absolute, Path);
  }
  if (sys::fs::make_absolute(Absolute))
    return;
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  Queries.push_back({Kind, Absolute.str().str()});
}

bool IgnoreList::contains(const Function &F) const {
  if (Parts.empty())
    return false;

  std::vector<Query> Queries;
  addFunctionNames(F.getName(), Queries);
  const StringRef MainFile = F.getParent()->getSourceFileName();
  addFileNames("mainfile", "", MainFile, Queries);
  if (const DISubprogram *Source = F.getSubprogram())
    addFileNames("src", Source->getDirectory(), Source->getFilename(), Queries);
  else
    addFileNames("src", "", MainFile, Queries);

  // The last entry that matches decides, and `=sanitize` makes an exception.
  for (const auto &Part : reverse(Parts))
    for (const auto &[Kind, Name] : Queries) {
      if (Part->inSection(SectionName, Kind, Name, "sanitize"))
        return false;
      if (Part->inSection(SectionName, Kind, Name))
        return true;
    }
  return false;
}

} // namespace heapprof
