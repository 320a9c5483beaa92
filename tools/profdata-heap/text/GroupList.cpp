//===- GroupList.cpp - Groups and trees as text ---------------------------===//

#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/GroupNames.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

void text::writeGroups(Printer &Out, const View &V,
                       const ReportOptions &Options) {
  const Cost &By = Options.SortBy;
  const Groups &All = *Options.Grouped;
  SmallVector<const Cost *> Others;
  const bool OfThreads = All.By == Grouping::Thread;
  for (StringRef Name : {"bytes", "allocations", OfThreads ? "live" : "peak"})
    if (findCost(Name)->Total != By.Total)
      Others.push_back(findCost(Name));

  std::vector<std::vector<std::string>> Rows = {{By.Name.str(), ""}};
  for (const Cost *C : Others)
    Rows.back().push_back(C->Name.str());
  Rows.back().push_back(toString(All.By).str());

  CostValue Total = 0;
  std::vector<GroupSite> Sites;
  for (const Group &G : All.Rows) {
    Total += By.ValueOf(G.Stats).value_or(0);
    Sites.push_back({&V, G.Site});
  }
  const std::vector<std::string> Names = nameGroups(Out, Sites, All.By);
  CostValue ShownCost = 0;
  for (const Group *G : All.rank(By, Options.Top.value_or(2 * DefaultTop))) {
    const CostValue Amount = By.ValueOf(G->Stats).value_or(0);
    if (Amount == 0)
      break;
    ShownCost += Amount;
    Rows.push_back({By.Format(Amount) + formatMargin(By, G->Stats),
                    By.isAdditive() ? formatShare(Amount, Total) : ""});
    for (const Cost *C : Others) {
      const std::optional<CostValue> Value = C->ValueOf(G->Stats);
      Rows.back().push_back(Value ? C->Format(*Value) : "-");
    }
    Rows.back().push_back(OfThreads ? escapeForTerminal(G->Thread)
                                    : Names[G - All.Rows.data()]);
  }
  writeListHeading(
      Out, By, Rows.size() - 1,
      countOf(All.Rows.size(), OfThreads ? "thread name" : toString(All.By)),
      ShownCost, Total);
  if (Rows.size() == 1)
    return;
  Out.line();
  Out.table(Rows);
}

/// Marks the branches that are the only ones below the branch before them.
static std::vector<bool> findOnlyChildren(ArrayRef<Branch> Tree) {
  std::vector<bool> IsOnly(Tree.size());
  std::vector<size_t> LastAtDepth;
  for (auto [Index, B] : enumerate(Tree)) {
    const bool HasSibling = B.Depth < LastAtDepth.size();
    IsOnly[Index] = !HasSibling && B.Depth != 0;
    if (HasSibling)
      IsOnly[LastAtDepth[B.Depth]] = false;
    LastAtDepth.resize(B.Depth + 1);
    LastAtDepth.back() = Index;
  }
  return IsOnly;
}

void text::writeTree(Printer &Out, const View &V,
                     const ReportOptions &Options) {
  const Cost &By = Options.SortBy;
  const std::vector<Branch> Tree =
      buildCallTree(V, Options.Tree, By, Options.MinPercent);
  if (Tree.empty()) {
    writeListHeading(Out, By, 0, "", 0, 0);
    return;
  }
  Out.heading((Options.Tree == TreeKind::TopDown
                   ? "Callers above their callees, by "
                   : "Allocation sites above their callers, by ") +
              By.Description);
  Out.line();

  // A chain without forks is not indented further, which keeps deep stacks on
  // the page.
  constexpr size_t MaxIndent = 40;
  const CostValue Total = V.sumOf(By);
  const std::vector<bool> IsOnly = findOnlyChildren(Tree);
  std::vector<size_t> Indents;
  for (auto [Index, B] : enumerate(Tree)) {
    Indents.resize(B.Depth);
    const size_t Indent = Indents.emplace_back(
        B.Depth == 0
            ? 0
            : std::min(Indents.back() + (IsOnly[Index] ? 0 : 2), MaxIndent));
    const std::string What =
        B.NumSmall == 0 ? Out.call(V, B.Call, Printer::RoomInTable)
                        : Out.paint(Printer::Style::Faint,
                                    formatv("({0} below {1}%)",
                                            countOf(B.NumSmall, "function"),
                                            formatNumber(Options.MinPercent)));
    Out.line(formatv("{0,13} {1,7}  {2}{3} {4}", By.Format(B.Amount),
                     formatShare(B.Amount, Total), std::string(Indent, ' '),
                     IsOnly[Index] ? " " : "+", What));
  }
}
