//===- Compare.cpp - The `diff` and `check` commands ----------------------===//

#include "tools/profdata-heap/commands/Command.h"
#include "tools/profdata-heap/compare/Reports.h"
#include "tools/profdata-heap/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

constexpr StringLiteral DiffExamples = R"(
EXAMPLES:
  profdata-heap diff old.heapdata new.heapdata
  profdata-heap diff --sort=peak --top=3 --focus='^parse' old-runs/ new-runs/
  profdata-heap diff --group-by=function server.1.heapraw server.2.heapraw
  profdata-heap diff --format=json -o changes.json old.heapdata new.heapdata
  profdata-heap diff --format=html -o changes.html old.heapdata new.heapdata
)";

constexpr StringLiteral CheckExamples = R"(
COSTS AND THEIR UNITS:
  bytes, peak, leaked, live, lost,  4096, 64MiB, 1.5GB
  pinned, mapped, resident
  allocations, accesses, temporary  500, 10k, 2.5M
  lifetime (the mean)               800ns, 2ms, 1.5s
  density (accesses per byte)       0.25

EXIT STATUS:
  0 if every budget holds, 1 if one is broken, 2 if one cannot be checked

EXAMPLES:
  profdata-heap check app.heapdata --max=peak=64MiB --max=leaked=0
  profdata-heap check new-runs/ --baseline=main.heapdata --max-growth=allocations=5%
  profdata-heap check app.heapdata --focus='^render' --max=temporary=10k --format=json
)";

namespace {

enum class Format : uint8_t { Text, Json, Html };

/// What diff and check have in common.
class CompareCommand : public Command {
protected:
  using Command::Command;

  template <typename Report> Error write(const Report &R) const {
    return writeOutput(Output, [&](raw_ostream &OS) {
      if (OutputFormat == Format::Json)
        writeJson(OS, R);
      else
        writeText(OS, R);
    });
  }

  ViewOptions Inputs{Sub};
  cl::opt<Format> OutputFormat{
      "format", cl::desc("The format of the report"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::Json, "json", "for programs")),
      cl::sub(Sub)};
  OutputOption Output{Sub};
};

class DiffCommand final : public CompareCommand {
public:
  DiffCommand()
      : CompareCommand("diff", "Show what changed between two profiles",
                       DiffExamples) {
    OutputFormat.getParser().addLiteralOption("html", Format::Html,
                                              "one page for a browser");
  }

  Error run() override;

private:
  cl::list<std::string> Paths{cl::Positional, cl::desc("<base> <new>"),
                              cl::sub(Sub)};
  CostOption SortBy{
      "sort",
      "The cost to rank by (default bytes, or live for two dumps of one run)",
      Sub};
  GroupingOption GroupBy{Sub, /*OffersThreads=*/false};
  cl::opt<bool> FullStacks{
      "full-stacks", cl::desc("Print every frame, with full names and paths"),
      cl::sub(Sub)};
  cl::opt<size_t> Top{
      "top", cl::value_desc("N"),
      cl::desc("List N contexts (default: a few as text, 100,000 as HTML, "
               "otherwise all)"),
      cl::sub(Sub)};
  cl::opt<bool> NoSource{"no-source",
                         cl::desc("Keep source lines out of an HTML report"),
                         cl::sub(Sub)};
};

class CheckCommand final : public CompareCommand {
public:
  CheckCommand()
      : CompareCommand("check", "Fail if a profile is over budget",
                       CheckExamples) {}

  Error run() override;
  bool brokeBudget() const override { return Broken; }

private:
  Expected<std::vector<Budget>> budgets() const;
  Error check(ArrayRef<Budget> Budgets, const Side *Base, const Side &New);

  InputPaths Paths{Sub};
  cl::opt<std::string> Baseline{"baseline", cl::value_desc("profile or folder"),
                                cl::desc("What to measure growth against"),
                                cl::sub(Sub)};
  cl::list<std::string> Max{"max", cl::value_desc("COST=VALUE"),
                            cl::desc("Allow at most this much (repeatable)"),
                            cl::sub(Sub)};
  cl::list<std::string> MaxGrowth{
      "max-growth", cl::value_desc("COST=PERCENT"),
      cl::desc("Allow at most this much more than the baseline (repeatable)"),
      cl::sub(Sub)};
  cl::opt<size_t> Top{
      "top", cl::value_desc("N"), cl::init(Verdict::DefaultCulprits),
      cl::desc("Name N contexts for each broken budget (default: a few)"),
      cl::sub(Sub)};
  bool Broken = false;
};

} // namespace

Error DiffCommand::run() {
  if (Paths.size() != 2)
    return createStringError(
        "diff takes two profiles or folders: the base, and the new one");
  Expected<View> Before = Inputs.load(Paths[0]);
  if (!Before)
    return Before.takeError();
  Expected<View> After = Inputs.load(Paths[1]);
  if (!After)
    return After.takeError();
  const Side Base(*Before, Paths[0]);
  const Side New(*After, Paths[1]);
  // The default is the cost of the side that measured less.
  const Cost &By =
      !SortBy.getValue() && areOfOneRun(*Before, *After)
          ? *findCost("live")
          : SortBy.costFor(Before->totals().Bytes ? *After : *Before);
  for (const Side *S : {&Base, &New})
    if (Error E = S->checkMeasured(By))
      return E;

  const Comparison Both(Base, New, GroupBy);
  const DiffReport Report = {
      Both,
      By,
      ifGiven(Top),
      listNotes(&Base, New, to_vector(make_pointer_range(allCosts()))),
      FullStacks,
      !NoSource};
  if (OutputFormat != Format::Html)
    return write(Report);
  if (Error E = checkTotal(After->profile(), By, "a flame graph"))
    return E;
  return writeOutput(Output, [&](raw_ostream &OS) { writeHtml(OS, Report); });
}

Expected<std::vector<Budget>> CheckCommand::budgets() const {
  if (Max.empty() && MaxGrowth.empty())
    return createStringError("no budget: give --max=COST=VALUE or "
                             "--max-growth=COST=PERCENT");
  if (!MaxGrowth.empty() && Baseline.empty())
    return createStringError("--max-growth needs --baseline");
  std::vector<Budget> Budgets;
  for (auto [Kind, Texts] : {std::pair(BudgetKind::Max, &Max),
                             std::pair(BudgetKind::MaxGrowth, &MaxGrowth)})
    for (const std::string &Text : *Texts) {
      Expected<Budget> B = Budget::parse(Kind, Text);
      if (!B)
        return B.takeError();
      Budgets.push_back(std::move(*B));
    }
  return Budgets;
}

Error CheckCommand::check(ArrayRef<Budget> Budgets, const Side *Base,
                          const Side &New) {
  Expected<std::vector<Verdict>> Verdicts =
      checkBudgets(Budgets, Base, New, Top);
  if (!Verdicts)
    return Verdicts.takeError();
  Broken = std::ranges::any_of(*Verdicts, &Verdict::Broken);
  SmallVector<const Cost *> Costs;
  for (const Budget &B : Budgets)
    Costs.push_back(B.By);
  return write(CheckReport{Base, New, *Verdicts, listNotes(Base, New, Costs)});
}

Error CheckCommand::run() {
  // The exit status is the verdict, even if nobody reads the report.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  Expected<std::vector<Budget>> Budgets = budgets();
  if (!Budgets)
    return Budgets.takeError();
  Expected<View> After = Inputs.load(Paths);
  if (!After)
    return After.takeError();
  const Side New(*After, join(Paths, " "));
  if (Baseline.empty())
    return check(*Budgets, nullptr, New);
  Expected<View> Before = Inputs.load(Baseline.getValue());
  if (!Before)
    return Before.takeError();
  const Side Base(*Before, Baseline);
  return check(*Budgets, &Base, New);
}

std::unique_ptr<Command> heapprof::createDiffCommand() {
  return std::make_unique<DiffCommand>();
}

std::unique_ptr<Command> heapprof::createCheckCommand() {
  return std::make_unique<CheckCommand>();
}
