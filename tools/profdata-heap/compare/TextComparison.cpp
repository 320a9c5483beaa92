//===- TextComparison.cpp - diff and check, for people --------------------===//

#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/compare/Reports.h"
#include "tools/profdata-heap/text/GroupNames.h"
#include "tools/profdata-heap/text/Sections.h"
#include "tools/profdata-heap/text/Stacks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

static std::string describe(const Cost &By, std::optional<Amount> A) {
  return A ? By.Format(A->value(By)) : "none";
}

static std::string describeDelta(const Cost &By, CostValue Delta) {
  if (Delta == 0)
    return "0";
  return (Delta < 0 ? "-" : "+") + By.Format(std::abs(Delta));
}

/// Like formatPercent, but with more digits in place of "<" and ">", which
/// cannot follow a sign.
static std::string formatSignablePercent(double Percent) {
  if (Percent < 0.1)
    return formatNumber(Percent) + "%";
  if (Percent <= 99.9 || Percent >= 100)
    return formatPercent(Percent);
  // Rounds down, as only the whole is 100%.
  return formatv("{0:F2}%", std::min(std::floor(100 * Percent) / 100, 99.99));
}

/// "+4.2%", or nothing if there is no change.
static std::string describeGrowth(const Change &C) {
  const CostValue Delta = C.delta().value_or(0);
  if (Delta == 0 || !C.Base)
    return "";
  if (C.Base->value(C.By) == 0)
    return "from zero";
  const CostValue Share = std::abs(Delta) / C.Base->value(C.By);
  return (Delta < 0 ? "-" : "+") +
         formatSignablePercent(static_cast<double>(100 * Share));
}

/// "+/-1 KiB", or nothing if both sides are exact.
static std::string describeMargin(const Change &C) {
  return C.variance() == 0 ? ""
                           : "+/-" + C.By.Format(marginOfError(C.variance()));
}

/// "+2 KiB (+50%): 4 KiB -> 6 KiB"
static std::string describeChange(const Change &C) {
  std::string Values = describe(C.By, C.Base) + " -> " + describe(C.By, C.New);
  const std::optional<CostValue> Delta = C.delta();
  if (!Delta)
    return Values;
  if (*Delta == 0)
    return "still " + describe(C.By, C.New);
  const std::string Margin = describeMargin(C);
  return describeDelta(C.By, *Delta) + (Margin.empty() ? "" : " " + Margin) +
         " (" + describeGrowth(C) + "): " + Values;
}

/// They come first, as they bear on every figure.
static void writeCaveats(Printer &Out, const Side *Base, const Side &New) {
  std::map<Caveat, SmallVector<StringRef, 2>> Sides;
  for (const auto &[Each, Name] : {std::pair(Base, "base"), {&New, "new"}})
    for (const Caveat &C : Each ? Each->view().caveats() : ArrayRef<Caveat>())
      Sides[C].push_back(Name);
  for (const auto &[C, Names] : Sides)
    Out.paragraph("caveat",
                  (Base ? join(Names, " and ") + ": " : "") +
                      escapeForTerminal(C.Message),
                  Printer::Style::Alert);
  if (!Sides.empty())
    Out.line();
}

static void writeNotes(Printer &Out, ArrayRef<std::string> Notes) {
  if (!Notes.empty())
    Out.line();
  for (const std::string &Note : Notes)
    Out.paragraph("note", escapeForTerminal(Note));
}

namespace {

/// Prints enough of some matches' stacks to tell them apart. They are the new
/// version's, unless it has none.
class StackWriter {
public:
  StackWriter(Printer &Out, const Side *Base, const Side &New,
              ArrayRef<const Match *> Listed)
      : Out(Out), Base(Base), New(New) {
    ContextList Removed;
    ContextList Present;
    for (const Match *M : Listed)
      (M->New.empty() ? Removed : Present).push_back(&shownFor(*M));
    NewStacks = std::make_unique<StackList>(Out, New.view(), Present);
    if (Base)
      BaseStacks = std::make_unique<StackList>(Out, Base->view(), Removed);
  }

  void write(const Match &M, bool InFull = false);

private:
  static const Context &shownFor(const Match &M) {
    return *(M.New.empty() ? M.Base : M.New).front();
  }
  void writeOldSite(const Match &M);

  Printer &Out;
  const Side *Base;
  const Side &New;
  std::unique_ptr<StackList> BaseStacks;
  std::unique_ptr<StackList> NewStacks;
};

} // namespace

void StackWriter::writeOldSite(const Match &M) {
  if (!Base || M.Kind == MatchKind::None)
    return;
  auto SiteOf = [&](const Side &S, const ContextList &Contexts) {
    return Out.call(S.view(), S.view().siteOf(*Contexts.front()));
  };
  if (const std::string Old = SiteOf(*Base, M.Base); Old != SiteOf(New, M.New))
    Out.row("was at", Old);
}

void StackWriter::write(const Match &M, bool InFull) {
  (M.New.empty() ? BaseStacks : NewStacks)->write(shownFor(M), InFull);
  writeOldSite(M);
}

/// Most programs have none of these costs, or only a few pages of them.
static bool isNegligible(const Change &C) {
  const UInt128 Most =
      std::max(C.Base.value_or(Amount()).Sum, C.New.value_or(Amount()).Sum);
  if (C.By.Total == &Totals::PinnedBytes)
    return Most < (1U << 20);
  return Most == 0 && (C.By.Total == &Totals::LostBytes ||
                       C.By.Total == &Totals::MappedBytes);
}

static void writeTotals(Printer &Out, const Comparison &Both) {
  std::vector<std::vector<std::string>> Rows = {
      {"", "base", "new", "change", ""}};
  for (const Cost &By : allCosts()) {
    auto Cell = [&](const Side &S) {
      return S.measured(By) ? describe(By, S.total(By)) : "not measured";
    };
    const Change C = Both.total(By);
    if (isNegligible(C))
      continue;
    const std::optional<CostValue> Delta = C.delta();
    Rows.push_back({By.Name.str(), Cell(Both.Base), Cell(Both.New),
                    Delta ? describeDelta(By, *Delta) : "", describeGrowth(C)});
    if (C.variance() != 0 && Delta)
      Rows.back()[3] += " " + describeMargin(C);
  }
  Out.table(Rows);
}

static std::string countStatuses(const Comparison &Both) {
  std::map<Status, size_t> Counts;
  for (const Match &M : Both.Matches)
    ++Counts[Both.statusOf(M)];
  const StringRef Noun = toString(Both.GroupedBy);
  if (Counts[Status::Unchanged] == Both.Matches.size())
    return "No change in " + countOf(Both.Matches.size(), Noun) +
           (Both.Base.view().profile().isEstimated() ||
                    Both.New.view().profile().isEstimated()
                ? " beyond the error of sampling"
                : "") +
           ", lifetimes aside.";
  SmallVector<std::string> Parts;
  for (auto [S, Count] : Counts)
    if (Count != 0)
      Parts.push_back((formatCount(Count) + " " + toString(S)).str());
  return Noun.take_front().upper() + Noun.drop_front().str() +
         "s: " + join(Parts, ", ") + ".";
}

static void writeOtherCosts(Printer &Out, const DiffReport &Report,
                            const Match &M) {
  SmallVector<std::string> Parts;
  for (const Cost &By : allCosts())
    if (const Change C = Report.Both.changeOf(By, M);
        C.delta().value_or(0) != 0 && !C.mayBeChance() && isRepeatable(By) &&
        By.Total != Report.SortBy.Total)
      Parts.push_back(
          (By.Name + " " + describeDelta(By, C.delta().value_or(0))).str());
  Out.paragraph("also", join(Parts, ", "));
}

/// The names of all matches, in their order. None if they are of contexts.
static std::vector<std::string> nameMatches(const Printer &Out,
                                            const Comparison &Both) {
  if (Both.GroupedBy == Grouping::Context)
    return {};
  std::vector<text::GroupSite> Sites;
  for (const Match &M : Both.Matches) {
    const View &V = (M.New.empty() ? Both.Base : Both.New).view();
    Sites.push_back({&V, V.siteOf(*(M.New.empty() ? M.Base : M.New).front())});
  }
  return text::nameGroups(Out, Sites, Both.GroupedBy);
}

static void writeChanges(Printer &Out, const DiffReport &Report) {
  const Comparison &Both = Report.Both;
  const Cost &By = Report.SortBy;
  std::vector<const Match *> Changed = Both.rank(By);
  erase_if(Changed, [&](const Match *M) {
    const Figures &One = (M->New.empty() ? M->Base : M->New).front()->Stats;
    const Change C = Both.changeOf(By, *M);
    return (C.delta().value_or(0) == 0 || C.mayBeChance()) &&
           (Both.statusOf(*M) == Status::Unchanged ||
            (One.onlyMaps() && !Both.total(*findCost("mapped")).delta()));
  });
  const ArrayRef<const Match *> Listed =
      ArrayRef(Changed).take_front(Report.Top.value_or(text::DefaultTop));
  if (Listed.empty())
    return;
  Out.heading("Top " + formatCount(Listed.size()) + " of " +
              countOf(Changed.size(), "change") + " by " + By.Description);
  StackWriter Stacks(Out, &Both.Base, Both.New, Listed);
  const std::vector<std::string> Names = nameMatches(Out, Both);
  for (auto [Index, M] : enumerate(Listed)) {
    const Change C = Both.changeOf(By, *M);
    std::string Text = describeChange(C);
    if (M->Kind == MatchKind::None)
      Text = (toString(Both.statusOf(*M)) + ", " +
              (C.delta() ? describeDelta(By, C.delta().value_or(0)) : Text))
                 .str();
    Out.entry(Index, Text);
    if (Both.GroupedBy == Grouping::Context)
      Stacks.write(*M, Report.FullStacks);
    else
      Out.row(toString(Both.GroupedBy), Names[M - Both.Matches.data()]);
    writeOtherCosts(Out, Report, *M);
  }
}

void compare::writeText(raw_ostream &OS, const DiffReport &Report) {
  const Comparison &Both = Report.Both;
  Printer Out(OS);
  Out.line(Out.paint(Printer::Style::Strong,
                     "Changes from " + escapeForTerminal(Both.Base.path()) +
                         " to " + escapeForTerminal(Both.New.path())));
  Out.line();
  writeCaveats(Out, &Both.Base, Both.New);
  writeTotals(Out, Both);
  writeNotes(Out, Report.Notes);
  Out.line();
  Out.line(countStatuses(Both));
  const Cost &Peak = *findCost("peak");
  if (const CostValue Rest =
          Both.New.unattributed(Peak) - Both.Base.unattributed(Peak);
      Rest != 0 && Both.total(Peak).delta())
    Out.line("Of the peak's change, " + describeDelta(Peak, Rest) +
             " belongs to no context.");
  writeChanges(Out, Report);
}

static std::string describeVerdict(const Verdict &V) {
  const Cost &By = *V.Of.By;
  std::string Text = V.Of.Kind == BudgetKind::Max
                         ? describe(By, V.Total.New) + ", limit "
                         : describeChange(V.Total) + ", limit +";
  Text += V.Of.Spelling;
  if (V.Broken && V.Total.New)
    Text +=
        ", over by " + By.Format(std::abs(V.Total.New->value(By) - V.Allowed));
  const Amount New = V.Total.New.value_or(Amount());
  const CostValue Margin = marginOfError(
      V.Of.Kind == BudgetKind::Max ? New.Variance : V.Total.variance());
  if (V.Total.New && std::abs(New.value(By) - V.Allowed) < Margin)
    Text += "; too close to call, as sampling gives +/-" + By.Format(Margin);
  if (V.Broken && By.Total == &Totals::PeakBytes && New.Variance != 0)
    Text += "; sampling tends to overstate it";
  return (By.Name + " " + Text).str();
}

static void writeCulprits(Printer &Out, const CheckReport &Report,
                          const Verdict &V) {
  const Cost &By = *V.Of.By;
  Out.heading("Responsible for --" + toString(V.Of.Kind) + "=" + By.Name + "=" +
              V.Of.Spelling);
  const SmallVector<const Match *> Listed(make_pointer_range(V.Culprits));
  StackWriter Stacks(Out, Report.Base, Report.New, Listed);
  for (auto [Index, M] : enumerate(V.Culprits)) {
    const std::optional<Amount> Now = Report.New.amountOf(By, M.New);
    std::string Text = describe(By, Now);
    if (Report.Base && V.BlamesGrowth)
      Text = describeChange({By, Report.Base->amountOf(By, M.Base), Now});
    else if (By.isAdditive() && Now && V.Total.New)
      Text += " (" + formatShare(Now->value(By), V.Total.New->value(By)) + ")";
    Out.entry(Index, Text);
    Stacks.write(M);
  }
}

void compare::writeText(raw_ostream &OS, const CheckReport &Report) {
  Printer Out(OS);
  writeCaveats(Out, Report.Base, Report.New);
  for (const Verdict &V : Report.Verdicts)
    Out.line((V.Broken ? Out.paint(Printer::Style::Alert, "FAIL") : "ok  ") +
             "  " + describeVerdict(V));
  writeNotes(Out, Report.Notes);
  for (const Verdict &V : Report.Verdicts)
    if (!V.Culprits.empty())
      writeCulprits(Out, Report, V);
}
