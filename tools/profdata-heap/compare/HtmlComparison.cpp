//===- HtmlComparison.cpp - diff, for a browser ---------------------------===//
//
// The page's contexts are the matches. Each has its stack in the new version,
// unless it was removed.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/compare/Reports.h"
#include "tools/profdata-heap/html/Assets.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/Page.h"
#include "tools/profdata-heap/html/PageData.h"
#include "tools/profdata-heap/html/PageStacks.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;
using namespace heapprof::html;

static json::Value numberOf(const Cost &By, std::optional<Amount> A) {
  return A ? number(A->value(By)) : nullptr;
}

static void writeCost(json::OStream &J, const Comparison &Both, const Cost &By,
                      ArrayRef<const Match *> Rows) {
  const std::vector<Change> Changes = [&] {
    auto All =
        map_range(Rows, [&](const Match *M) { return Both.changeOf(By, *M); });
    return std::vector<Change>(All.begin(), All.end());
  }();
  const Change Total = Both.total(By);
  J.attribute("name", By.Name);
  J.attribute("description", By.Description);
  J.attribute("total", numberOf(By, Total.New));
  writeColumn(J, "values", Changes,
              [&](const Change &C) { return numberOf(By, C.New); });
  J.attributeObject("base", [&] {
    J.attribute("total", numberOf(By, Total.Base));
    writeColumn(J, "values", Changes,
                [&](const Change &C) { return numberOf(By, C.Base); });
  });
  J.attributeObject("variance", [&] {
    J.attribute("total", number(Total.variance()));
    writeColumn(J, "values", Changes,
                [](const Change &C) { return number(C.variance()); });
  });
}

/// Whether each version that has \p M had it in the process of its peak.
static bool isInPeakRuns(const Comparison &Both, const Match &M) {
  auto Holds = [](const Side &S, const ContextList &Contexts) {
    return Contexts.empty() || any_of(Contexts, [&](const Context *C) {
             return isInPeakRun(S.view(), *C);
           });
  };
  return Holds(Both.Base, M.Base) && Holds(Both.New, M.New);
}

static void writeMatches(json::OStream &J, const Comparison &Both,
                         ArrayRef<const Match *> Rows, bool WithSource) {
  StackTables Stacks(Both.New.view(), /*IsComparison=*/true);
  for (const Match *M : Rows)
    if (M->New.empty())
      Stacks.add(Both.Base.view(), *M->Base.front());
    else
      Stacks.add(Both.New.view(), *M->New.front());
  J.attributeObject("contexts", [&] {
    Stacks.writeContextColumns(J);
    writeColumn(J, "inPeakRun", Rows,
                [&](const Match *M) { return int{isInPeakRuns(Both, *M)}; });
    writeTextColumn(J, "status", Rows, [&](const Match *M) {
      return toString(Both.statusOf(*M));
    });
    writeColumn(J, "otherCallers", Rows,
                [](const Match *M) { return int{M->Kind == MatchKind::Site}; });
  });
  Stacks.writeTables(J, WithSource);
  J.attributeArray("costs", [&] {
    for (const Cost &By : allCosts())
      if (By.isAdditive())
        J.object([&] { writeCost(J, Both, By, Rows); });
  });
}

static void writeComparison(json::OStream &J, const DiffReport &Report) {
  const Side &Base = Report.Both.Base;
  const Side &New = Report.Both.New;
  // The page does its own grouping.
  const Comparison Both = Report.Both.GroupedBy == Grouping::Context
                              ? Report.Both
                              : Comparison(Base, New);
  const std::vector<const Match *> Ranked = Both.rank(Report.SortBy);

  J.attribute("title", describePrograms(New.view().profile()));
  J.attribute("sort", nameOnPage(Report.SortBy));
  J.attribute("groupBy", toString(Report.Both.GroupedBy));
  J.attribute("exited", Base.view().profile().allExited() &&
                            New.view().profile().allExited());
  J.attribute("numContexts", Ranked.size());
  J.attributeArray("caveats", [&] {
    for (const auto &[Each, Name] : {std::pair(&Base, "base"), {&New, "new"}})
      for (const Caveat &C : Each->view().caveats())
        J.value(printable(Name + (": " + C.Message)));
  });
  J.attributeObject("comparison", [&] {
    J.attribute("base", printable(Base.path(), 200));
    J.attribute("new", printable(New.path(), 200));
    J.attribute("ofOneRun", areOfOneRun(Base.view(), New.view()));
    writeColumn(J, "notes", Report.Notes,
                [](StringRef Note) { return printable(Note); });
  });
  J.attribute("findings", json::Array());
  J.attribute("detail", nullptr);
  writeMatches(
      J, Both,
      ArrayRef(Ranked).take_front(Report.Top.value_or(DefaultContexts)),
      Report.EmbedSource);
}

void compare::writeHtml(raw_ostream &OS, const DiffReport &Report) {
  writePage(OS, ComparisonScript,
            [&](json::OStream &J) { writeComparison(J, Report); });
}
