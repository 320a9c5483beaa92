//===- Show.cpp - The `show` command --------------------------------------===//

#include "profile/analysis/UsageSummary.h"
#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/compare/Budget.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/html/HtmlReport.h"
#include "tools/profdata-heap/support/Output.h"
#include "tools/profdata-heap/text/TextReport.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral ShowExamples = R"(
EXAMPLES:
  profdata-heap show app.heapdata
  profdata-heap show --sort=leaked --top=3 --full-stacks --suppressions=lsan.supp *.heapraw
  profdata-heap show --group-by=function --sort=peak --wrapper=xmalloc app.heapdata
  profdata-heap show --tree=top-down --focus='^parse' --timeline app.heapdata
  profdata-heap show --from=-1min --group-by=function server.heapraw
  profdata-heap show --sort=accesses --top=3 --fields detail.heapdata
  profdata-heap show --format=json -o app.json app.heapdata
  profdata-heap show --format=html -o app.html app.heapdata
  profdata-heap show --format=flamegraph --sort=peak -o peak.svg app.heapdata
)";

namespace {

struct Format {
  StringLiteral Name;
  StringLiteral Description;
  void (*Write)(raw_ostream &, const View &, const ReportOptions &);
  bool HasGroups;
  bool ShowsCaveats;
};

constexpr Format Formats[] = {
    {"text", "for people (default)", writeTextReport, true, true},
    {"json", "for programs", writeJsonReport, true, true},
    {"csv", "for spreadsheets", writeCsvReport, true, false},
    {"html", "one page for a browser", writeHtmlReport, false, true},
    {"flamegraph", "an SVG image of the --sort cost", writeFlameGraph, false,
     false},
};

class ShowCommand final : public Command {
public:
  ShowCommand() : Command("show", "Report on profiles", ShowExamples) {
    for (const Format &F : Formats)
      OutputFormat.getParser().addLiteralOption(F.Name, &F, F.Description);
  }

  Error run() override;

private:
  Error checkOptions() const;
  Expected<std::optional<Window>> window() const;
  const Cost &costFor(const View &V) const;
  Error checkCost(const View &V) const;
  Error checkDetail(const View &V) const;

  InputPaths Paths{Sub};
  ViewOptions Inputs{Sub};
  cl::opt<const Format *> OutputFormat{"format",
                                       cl::desc("The format of the report"),
                                       cl::init(&Formats[0]), cl::sub(Sub)};
  CostOption SortBy{"sort", "The cost to rank by (default bytes)", Sub};
  cl::opt<size_t> Top{"top", cl::value_desc("N"),
                      cl::desc("List N contexts or groups (default: a few as "
                               "text, 100,000 as HTML, otherwise all)"),
                      cl::sub(Sub)};
  GroupingOption GroupBy{Sub, /*OffersThreads=*/true};
  cl::opt<std::string> At{
      "at", cl::value_desc("time"),
      cl::desc("Rank by the bytes live at this time, such as 2s, or -1min for "
               "before the end"),
      cl::sub(Sub)};
  cl::opt<std::string> From{
      "from", cl::value_desc("time"),
      cl::desc("Rank by the growth in live bytes from this time"),
      cl::sub(Sub)};
  cl::opt<std::string> To{
      "to", cl::value_desc("time"),
      cl::desc("Rank by the growth in live bytes up to this time"),
      cl::sub(Sub)};
  cl::opt<bool> Types{
      "types", cl::desc("Add up the fields of each type, from detail mode"),
      cl::sub(Sub)};
  OutputOption Output{Sub};

  cl::opt<size_t> MaxFindings{"findings", cl::value_desc("N"),
                              cl::desc("List N findings (default 5)"),
                              cl::sub(Sub)};
  cl::opt<bool> NoSource{"no-source",
                         cl::desc("Keep source lines out of an HTML report"),
                         cl::sub(Sub)};

  cl::OptionCategory ForText{"Text reports"};
  cl::opt<bool> FullStacks{
      "full-stacks", cl::desc("Print every frame, with full names and paths"),
      cl::cat(ForText), cl::sub(Sub)};
  cl::opt<TreeKind> Tree{
      "tree",
      cl::desc("Print a call tree instead of the contexts"),
      cl::init(TreeKind::None),
      cl::values(clEnumValN(TreeKind::TopDown, "top-down",
                            "from main to the allocation sites"),
                 clEnumValN(TreeKind::BottomUp, "bottom-up",
                            "from the allocation sites to main")),
      cl::cat(ForText),
      cl::sub(Sub)};
  cl::opt<double> MinPercent{
      "min-percent",
      cl::desc("Sum up the tree's branches below this share (default 1)"),
      cl::cat(ForText), cl::sub(Sub)};
  cl::opt<bool> Histograms{
      "histograms", cl::desc("Print sizes and lifetimes, with percentiles"),
      cl::cat(ForText), cl::sub(Sub)};
  cl::opt<bool> AllFields{
      "fields", cl::desc("Print every field or offset, from detail mode"),
      cl::cat(ForText), cl::sub(Sub)};
  cl::opt<bool> Timeline{"timeline", cl::desc("Chart the live bytes over time"),
                         cl::cat(ForText), cl::sub(Sub)};
  cl::opt<bool> AllProcesses{"processes", cl::desc("List every process"),
                             cl::cat(ForText), cl::sub(Sub)};
};

} // namespace

Error ShowCommand::checkOptions() const {
  const Format &F = *OutputFormat.getValue();
  const bool HasGroups = GroupBy != Grouping::Context;
  if (HasGroups && !F.HasGroups)
    return createStringError("--format=" + F.Name + " has no --group-by");
  if (Tree != TreeKind::None && F.Write != writeTextReport)
    return createStringError("--format=" + F.Name + " has no --tree");
  if (Top.getNumOccurrences() != 0 && F.Write == writeFlameGraph)
    return createStringError("--format=flamegraph has no --top; select stacks "
                             "with --focus or --ignore");
  if (Tree != TreeKind::None && HasGroups)
    return createStringError("choose either --tree or --group-by");
  if (Types && F.Write != writeTextReport && F.Write != writeJsonReport)
    return createStringError("--format=" + F.Name + " has no --types");
  if ((Types || AllFields) && (Tree != TreeKind::None || HasGroups))
    return createStringError(
        "--types and --fields go with neither --tree nor --group-by");
  if (std::isnan(MinPercent) || MinPercent < 0 || MinPercent > 100)
    return createStringError("--min-percent must be from 0 to 100");
  return Error::success();
}

/// Leaves \p Time alone unless the option is given.
static Error parseOffset(const cl::opt<std::string> &Option, Offset &Time) {
  if (Option.getNumOccurrences() == 0)
    return Error::success();
  StringRef Text = Option;
  Time.IsBeforeEnd = Text.consume_front("-");
  if (Error E = compare::parseDuration(Text).moveInto(Time.Ns))
    return createStringError("--" + Option.ArgStr + "=" + Option + ": " +
                             toString(std::move(E)));
  return Error::success();
}

Expected<std::optional<Window>> ShowCommand::window() const {
  const bool IsRange = From.getNumOccurrences() + To.getNumOccurrences() != 0;
  if (!IsRange && At.getNumOccurrences() == 0)
    return std::nullopt;
  if (IsRange && At.getNumOccurrences() != 0)
    return createStringError("choose either --at, or --from and --to");
  if (SortBy.getValue() || GroupBy == Grouping::Thread)
    return createStringError(
        "--at, --from and --to go with neither --sort nor --group-by=thread");
  if (OutputFormat.getValue()->Write == writeHtmlReport)
    return createStringError("--format=html has no --at, --from or --to; "
                             "choose the time on the page");
  Offset Begin;
  Offset End = {.IsBeforeEnd = true};
  if (Error E = parseOffset(From, Begin))
    return E;
  if (Error E = parseOffset(IsRange ? To : At, End))
    return E;
  return Window{valueIf(IsRange, Begin), End};
}

const Cost &ShowCommand::costFor(const View &V) const {
  const std::optional<MomentRange> &Time = V.window();
  return Time ? windowCost(Time->From.has_value()) : SortBy.costFor(V);
}

Error ShowCommand::checkCost(const View &V) const {
  if (GroupBy == Grouping::Thread &&
      !is_contained({"allocations", "bytes", "live", "leaked"},
                    costFor(V).Name))
    return createStringError("threads have no '" + costFor(V).Name +
                             "'; sort them by allocations, bytes or live");
  if (Tree != TreeKind::None)
    return checkTotal(V.profile(), costFor(V), "a tree");
  if (OutputFormat.getValue()->Write == writeFlameGraph)
    return checkTotal(V.profile(), costFor(V), "a flame graph");
  return checkMeasured(V.profile(), costFor(V));
}

Error ShowCommand::checkDetail(const View &V) const {
  if ((!Types && !AllFields) || V.numLeftOut() != 0)
    return Error::success();
  for (const View *Each = &V; Each; Each = Each->pools())
    if (UsageSummary::of(Each->profile().Contexts))
      return Error::success();
  return createStringError(Twine(Types ? "--types" : "--fields") +
                           " needs a profile of a program that was built with "
                           "-fheap-profile=detail");
}

Error ShowCommand::run() {
  if (Error E = checkOptions())
    return E;
  Expected<std::optional<Window>> Time = window();
  if (!Time)
    return Time.takeError();
  Expected<View> V = Inputs.load(Paths, *Time);
  if (!V)
    return V.takeError();
  if (Error E = checkCost(*V))
    return E;
  if (Error E = checkDetail(*V))
    return E;
  std::optional<Groups> Grouped;
  if (GroupBy != Grouping::Context)
    if (Error E = Groups::create(*V, GroupBy).moveInto(Grouped))
      return E;

  ReportOptions Options = {.SortBy = costFor(*V),
                           .Top = ifGiven(Top),
                           .FullStacks = FullStacks,
                           .Grouped = Grouped ? &*Grouped : nullptr,
                           .Types = Types,
                           .EmbedSource = !NoSource,
                           .Tree = Tree,
                           .Histograms = Histograms,
                           .Timeline = Timeline,
                           .AllProcesses = AllProcesses,
                           .AllFields = AllFields};
  Options.MaxFindings = ifGiven(MaxFindings).value_or(Options.MaxFindings);
  Options.MinPercent = ifGiven(MinPercent).value_or(Options.MinPercent);
  if (!OutputFormat.getValue()->ShowsCaveats)
    warnOfCaveats(*V);
  return writeOutput(Output, [&](raw_ostream &OS) {
    OutputFormat.getValue()->Write(OS, *V, Options);
  });
}

std::unique_ptr<Command> heapprof::createShowCommand() {
  return std::make_unique<ShowCommand>();
}
