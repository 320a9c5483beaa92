//===- Command.cpp - What commands share ----------------------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "profile/io/TextFile.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace heapprof;

/// What the last InputOptions::load was given.
static std::string LastInputs;

[[noreturn]] static void exitOutOfMemory() {
  // Nothing here may allocate, and other threads may still be running.
  errs() << ToolName << ": error: ";
  if (const StringRef File = fileBeingLoaded(); !File.empty())
    errs() << "'" << File << "': ";
  else
    errs() << LastInputs;
  errs() << "out of memory\n";
  sys::RunInterruptHandlers();
  std::_Exit(ExitBadUsageOrInput);
}

void heapprof::exitWhenOutOfMemory() {
  std::set_new_handler(exitOutOfMemory);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitOutOfMemory(); });
}

static cl::OptionCategory &thresholdCategory() {
  static cl::OptionCategory Category("Thresholds of the classes");
  return Category;
}

InputOptions::InputOptions(cl::SubCommand &Sub)
    : BinaryDirs(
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

InputPaths::InputPaths(cl::SubCommand &Sub)
    : list(cl::Positional, cl::desc("<profile, folder or @list>..."),
           cl::sub(Sub)),
      Lists("input-files", cl::value_desc("list"),
            cl::desc("Read the inputs that this file names, one a line; - is "
                     "standard input"),
            cl::sub(Sub)) {
  Lists.setCallback([this](const std::string &List) { push_back("@" + List); });
}

/// Appends the lines of \p List. Unlike readTextFile, it alters no name.
static Error appendListed(StringRef List, std::vector<std::string> &Paths) {
  const StringRef Name = List == "-" ? "standard input" : List;
  const auto File = MemoryBuffer::getFileOrSTDIN(List);
  if (!File)
    return createFileError(Name, File.getError());
  const std::string Text = convertToUtf8((*File)->getBuffer());
  if (StringRef(Text).contains('\0'))
    return createFileError(
        Name, createStringError("not a list of inputs, one a line"));

  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, "\r\n");
  erase_if(Lines, [](StringRef Line) { return Line.trim().empty(); });
  if (Lines.empty())
    return createFileError(Name, createStringError("the list is empty"));
  Paths.insert(Paths.end(), Lines.begin(), Lines.end());
  return Error::success();
}

Expected<Profile> InputOptions::load(ArrayRef<std::string> Arguments,
                                     BadInputHandler OnBadInput) const {
  std::vector<std::string> Paths;
  for (StringRef Argument : Arguments) {
    if (!Argument.consume_front("@"))
      Paths.emplace_back(Argument);
    else if (Error E = appendListed(Argument, Paths))
      return E;
  }
  if (Paths.empty())
    return createStringError("no input: name a profile, or a folder of them");
  LastInputs =
      "'" + Paths.front() + (Paths.size() > 1 ? "' and others: " : "': ");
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
  Progress Status;
  return loadProfiles(Paths, *Symbols, Overrides, OnBadInput,
                      [&](StringRef Activity, size_t Done, size_t Total) {
                        Status.update(Activity, Done, Total);
                      });
}

static cl::OptionCategory &selectionCategory() {
  static cl::OptionCategory Category(
      "What to look at (patterns and files are repeatable)");
  return Category;
}

ViewOptions::ViewOptions(cl::SubCommand &Sub)
    : Inputs(Sub),
      Focus(
          "focus", cl::value_desc("regex"),
          cl::desc("Keep only stacks with a matching function, file or module"),
          cl::cat(selectionCategory()), cl::sub(Sub)),
      Ignore("ignore", cl::value_desc("regex"),
             cl::desc("Drop stacks with a matching function, file or module"),
             cl::cat(selectionCategory()), cl::sub(Sub)),
      Wrappers("wrapper", cl::value_desc("function"),
               cl::desc("Treat this function as part of the allocator"),
               cl::cat(selectionCategory()), cl::sub(Sub)),
      SuppressionFiles(
          "suppressions", cl::value_desc("file"),
          cl::desc("Accept the leaks that this LeakSanitizer file names"),
          cl::cat(selectionCategory()), cl::sub(Sub)),
      Pools("pools",
            cl::desc("Look at the objects of pools instead of the heap"),
            cl::cat(selectionCategory()), cl::sub(Sub)) {}

static Error parsePatterns(const cl::list<std::string> &Option,
                           std::vector<FramePattern> &Patterns) {
  for (const std::string &Text : Option) {
    Expected<FramePattern> Pattern = FramePattern::create(Text);
    if (!Pattern)
      return createStringError("--" + Option.ArgStr + ": " +
                               toString(Pattern.takeError()));
    Patterns.push_back(std::move(*Pattern));
  }
  return Error::success();
}

Expected<Selection> ViewOptions::selection() const {
  Selection Wanted;
  Wanted.Warn = printWarning;
  Wanted.Pools = Pools;
  append_range(Wanted.Wrappers, Wrappers);
  if (Error E = parsePatterns(Focus, Wanted.Focus))
    return E;
  if (Error E = parsePatterns(Ignore, Wanted.Ignore))
    return E;
  for (const std::string &Path : SuppressionFiles)
    if (Error E = Wanted.AcceptedLeaks.addFile(Path))
      return E;
  return Wanted;
}

Expected<View> ViewOptions::load(ArrayRef<std::string> Paths,
                                 std::optional<Window> Time) const {
  Expected<Selection> Wanted = selection();
  if (!Wanted)
    return Wanted.takeError();
  Wanted->Time = Time;
  Expected<Profile> P = Inputs.load(Paths);
  if (!P)
    return P.takeError();
  return View::create(std::move(*P), *Wanted);
}

void heapprof::warnOfCaveats(const View &V) {
  for (const Caveat &Each : V.caveats())
    printWarning(Each.Message);
}

GroupingOption::GroupingOption(cl::SubCommand &Sub, bool OffersThreads)
    : opt("group-by", cl::desc("Add up the contexts that share"),
          cl::init(Grouping::Context), cl::sub(Sub)) {
  for (auto [By, Help] :
       {std::pair(Grouping::Context, "the whole stack (default)"),
        {Grouping::Site, "the allocation site"},
        {Grouping::Function, "the site's function"},
        {Grouping::File, "the site's source file"},
        {Grouping::Module, "the site's executable or library"},
        {Grouping::Thread, "the name of the allocating thread"}})
    if (By != Grouping::Thread || OffersThreads)
      getParser().addLiteralOption(toString(By), By, Help);
}

CostOption::CostOption(StringRef Name, StringRef Help, cl::SubCommand &Sub)
    : opt(Name, cl::desc(Help), cl::init(nullptr), cl::sub(Sub)) {
  for (const Cost &C : namedCosts())
    if (C.Total != &Totals::PeakResidentBytes)
      getParser().addLiteralOption(C.Name, &C, C.Description);
}

const Cost &CostOption::costFor(const View &V) const {
  if (const Cost *Chosen = getValue())
    return *Chosen;
  return *findCost(V.totals().Bytes ? "bytes" : "leaked");
}
