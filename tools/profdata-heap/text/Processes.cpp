//===- Processes.cpp - The runs of a merged profile -----------------------===//

#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

constexpr size_t DefaultProcesses = 5;
constexpr StringLiteral Columns[] = {"peak", "bytes", "allocations", "accesses",
                                     "leaked"};

static std::string formatCell(const Cost &C, std::optional<UInt128> Value) {
  return Value ? C.Format(static_cast<CostValue>(*Value)) : "-";
}

/// The value that \p Percent of the runs do not exceed, if all have one.
static std::optional<UInt128> percentile(const Profile &P, const Cost &C,
                                         size_t Percent) {
  std::vector<std::optional<UInt128>> Values;
  Values.reserve(P.Runs.size());
  for (const Run &R : P.Runs)
    Values.push_back(R.Sum.*C.Total);
  std::ranges::sort(Values);
  return Values.front() ? Values[(Values.size() - 1) * Percent / 100]
                        : std::nullopt;
}

/// Compares the ranks of a parallel job. Each counts as its largest process, so
/// that wrapper scripts do not. \p ByPeak has all runs, the largest first.
static void writeWorstRank(Printer &Out, const Profile &P,
                           ArrayRef<const Run *> ByPeak) {
  std::set<int64_t> Seen;
  std::vector<const Run *> Ranks;
  for (const Run *R : ByPeak) {
    if (R->Rank < 0)
      continue;
    if (!(R->Sum.*findCost("peak")->Total))
      return;
    if (Seen.insert(R->Rank).second)
      Ranks.push_back(R);
  }
  if (Ranks.size() < 2)
    return;
  const uint64_t Most = Ranks.front()->PeakBytes;
  const uint64_t Median = Ranks[Ranks.size() / 2]->PeakBytes;
  Out.line();
  Out.row("Ranks", formatCount(Ranks.size()) + ", with peaks from " +
                       formatBytes(Ranks.back()->PeakBytes) + " to " +
                       formatBytes(Most) + " and a median of " +
                       formatBytes(Median));
  std::string Worst = describeRun(P, *Ranks.front());
  if (Median != 0)
    Worst +=
        ", at " +
        formatNumber(static_cast<double>(Most) / static_cast<double>(Median)) +
        "x the median";
  Out.row("Worst rank", Worst);
}

void text::writeProcesses(Printer &Out, const View &V,
                          const ReportOptions &Options) {
  const Profile &P = V.profile();
  if (P.Runs.size() < 2 && !Options.AllProcesses)
    return;
  const std::vector<const Run *> ByPeak = P.runsByPeak();
  ArrayRef<const Run *> Ranked = ByPeak;
  if (!Options.AllProcesses)
    Ranked = Ranked.take_front(DefaultProcesses);

  std::vector<std::vector<std::string>> Rows;
  auto AddRow = [&](auto Cell, std::string Label) {
    std::vector<std::string> &Cells = Rows.emplace_back();
    for (StringRef Name : Columns)
      Cells.push_back(Cell(*findCost(Name)));
    Cells.push_back(std::move(Label));
  };
  // These include the blocks that the summary sets apart from leaks.
  AddRow(
      [](const Cost &C) {
        return C.Name == "leaked" ? "live at end" : C.Name.str();
      },
      "process");
  for (const Run *R : Ranked)
    AddRow([&](const Cost &C) { return formatCell(C, R->Sum.*C.Total); },
           describeRun(P, *R));
  if (P.Runs.size() > 2)
    for (auto [Percent, Label] :
         {std::pair(0, "least"), {50, "median"}, {100, "most"}})
      AddRow(
          [&](const Cost &C) {
            return formatCell(C, percentile(P, C, Percent));
          },
          Out.paint(Printer::Style::Faint,
                    Label + (" of all " + formatCount(P.Runs.size()))));

  std::string Heading = "Processes by peak";
  if (Ranked.size() < P.Runs.size())
    Heading = "Top " + formatCount(Ranked.size()) + " of " +
              formatCount(P.Runs.size()) + " processes by peak";
  Out.heading(Heading +
              (V.numLeftOut() != 0 ? ", with all their contexts" : ""));
  Out.line();
  Out.table(Rows);
  writeWorstRank(Out, P, ByPeak);
}
