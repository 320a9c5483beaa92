//===- TextReport.cpp - `show --format=text` ------------------------------===//

#include "tools/profdata-heap/text/TextReport.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Findings.h"
#include "tools/profdata-heap/text/Sections.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

static void writeFindings(Printer &Out, const View &V, size_t Limit) {
  const std::vector<Finding> All = findProblems(V);
  if (All.empty() || Limit == 0)
    return;
  const ArrayRef<Finding> Shown = ArrayRef(All).take_front(Limit);
  Out.heading(Shown.size() == All.size()
                  ? countOf(All.size(), "finding")
                  : "Top " + formatCount(Shown.size()) + " of " +
                        countOf(All.size(), "finding"));
  for (auto [Index, F] : enumerate(Shown)) {
    Out.line();
    Out.line(Out.paint(Printer::Style::Alert,
                       Twine(Index + 1) + ". " + escapeForTerminal(F.Title)));
    Out.row("at", Out.call(V, F.Site));
    Out.paragraph("evidence", escapeForTerminal(F.Evidence));
    Out.paragraph("remedy", escapeForTerminal(F.Remedy));
  }
}

static void writeAllHistograms(Printer &Out, const View &V) {
  Figures All;
  for (const Context &C : V.profile().Contexts)
    if (!All.add(C.Stats))
      return;
  Out.heading("All objects");
  writeHistograms(Out, All);
}

void text::writeListHeading(Printer &Out, const Cost &By, size_t Shown,
                            const std::string &All, CostValue ShownCost,
                            CostValue TotalCost) {
  if (Shown == 0) {
    Out.line();
    Out.line("No context has any " + By.Description + ".");
    return;
  }
  std::string Text =
      ("Top " + formatCount(Shown) + " of " + All + " by " + By.Description)
          .str();
  if (By.isAdditive())
    Text += ", with " + formatShare(ShownCost, TotalCost) + " of the total";
  Out.heading(Text);
}

void heapprof::writeTextReport(raw_ostream &OS, const View &V,
                               const ReportOptions &Options) {
  Printer Out(OS);
  writeSummary(Out, V);
  writeFindings(Out, V, Options.MaxFindings);
  writeProcesses(Out, V, Options);
  if (Options.Timeline)
    writeTimeline(Out, V);
  if (Options.Histograms)
    writeAllHistograms(Out, V);
  if (Options.Types) {
    writeTypes(Out, V, Options);
  } else if (Options.Tree != TreeKind::None) {
    writeTree(Out, V, Options);
  } else if (Options.Top != 0 && Options.Grouped) {
    writeGroups(Out, V, Options);
  } else if (Options.Top != 0) {
    writeContexts(Out, V, Options);
    if (const View *Pools = V.pools();
        Pools && Pools->sumOf(Options.SortBy) != 0)
      writeContexts(Out, *Pools, Options);
  }
}
