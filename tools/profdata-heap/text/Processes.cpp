//===- Processes.cpp - The runs of a merged profile -----------------------===//

#include "profile/Units.h"
#include "tools/profdata-heap/text/Sections.h"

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

void text::writeProcesses(Page &Out, const View &V,
                          const ReportOptions &Options) {
  const Profile &P = V.profile();
  if (P.Runs.size() < 2 && !Options.AllProcesses)
    return;
  std::vector<const Run *> Ranked;
  append_range(Ranked, make_pointer_range(P.Runs));
  std::ranges::sort(
      Ranked, [](const Run *A, const Run *B) { return A->peaksAbove(*B); });
  if (!Options.AllProcesses && Ranked.size() > DefaultProcesses)
    Ranked.resize(DefaultProcesses);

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
          Out.paint(Page::Style::Faint,
                    Label + (" of all " + formatCount(P.Runs.size()))));

  std::string Heading = "Processes by peak";
  if (Ranked.size() < P.Runs.size())
    Heading = "Top " + formatCount(Ranked.size()) + " of " +
              formatCount(P.Runs.size()) + " processes by peak";
  Out.heading(Heading +
              (V.numLeftOut() != 0 ? ", with all their contexts" : ""));
  Out.line();
  Out.table(Rows);
}
