//===- PageData.cpp - The contexts of a profile's page --------------------===//

#include "tools/profdata-heap/html/PageData.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/Page.h"
#include "tools/profdata-heap/html/PageStacks.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

std::string html::describePrograms(const Profile &P) {
  std::set<StringRef> Names;
  for (const Run &R : P.Runs)
    if (R.Program != NoString)
      Names.insert(P.string(R.Program));
  if (Names.empty())
    return "an unknown program";
  if (Names.size() > 3)
    return formatCount(Names.size()) + " programs";
  return printable(join(Names, ", "), 100);
}

static json::Value distribution(bool Measured, const Histogram &H,
                                const Range &Values) {
  if (!Measured)
    return nullptr;
  if (Values.empty() || H.buckets().empty())
    return json::Array();
  json::Array Numbers{Values.Min, Values.Max};
  for (const auto &[Index, Count] : H.buckets()) {
    Numbers.push_back(Index);
    Numbers.push_back(Count);
  }
  return Numbers;
}

static void writeCosts(json::OStream &J, const View &V,
                       ArrayRef<const Context *> Rows) {
  J.attributeArray("costs", [&] {
    for (const Cost &By : allCosts())
      J.object([&] {
        const bool HasTotal = By.isAdditive() && V.totals().*By.Total;
        // Before the exit nothing is a leak, and the page says what is live:
        // that includes the blocks that libraries keep.
        const bool IsLive =
            By.Total == &Totals::LeakedBytes && !V.profile().allExited();
        const CostValue Total =
            IsLive ? static_cast<CostValue>(V.totals().LeakedBytes.value_or(0))
                   : V.sumOf(By);
        J.attribute("name", By.Name);
        J.attribute("description", By.Description);
        J.attribute("total", number(valueIf(HasTotal, Total)));
        writeColumn(J, "values", Rows, [&](const Context *C) {
          return number(IsLive ? By.ValueOf(C->Stats) : V.costOf(By, *C));
        });
      });
  });
}

static void writeFigures(json::OStream &J, const View &V,
                         ArrayRef<const Context *> Rows) {
  auto Figure = [&](StringRef Name, auto Get) {
    writeColumn(J, Name, Rows, [&](const Context *C) { return Get(C->Stats); });
  };
  auto Text = [&](StringRef Name, auto Get) {
    writeTextColumn(J, Name, Rows,
                    [&](const Context *C) { return Get(C->Stats); });
  };
  auto Count = [&](StringRef Name, Measure Kind, uint64_t Figures::*Member) {
    Figure(Name,
           [&](const Figures &F) { return F.ifMeasured(Kind, F.*Member); });
  };
  const Classifier &Classes = V.classes();
  writeColumn(J, "inPeakRun", Rows,
              [&](const Context *C) { return int{isInPeakRun(V, *C)}; });
  Count("liveObjects", Measure::Leaks, &Figures::LeakedObjects);
  Count("liveBytes", Measure::Leaks, &Figures::LeakedBytes);
  Count("growths", Measure::Growth, &Figures::Growths);
  Figure("overlapped", [](const Figures &F) { return F.overlapped(); });
  Text("hotness",
       [&](const Figures &F) { return toString(Classes.hotness(F)); });
  Text("longevity",
       [&](const Figures &F) { return toString(Classes.longevity(F)); });
  Text("hotnessReason",
       [&](const Figures &F) { return Classes.hotnessReason(F); });
  Text("longevityReason",
       [&](const Figures &F) { return Classes.longevityReason(F); });
  Figure("percentOfRun", [&](const Figures &F) {
    return valueIf(Classes.longevity(F) != Longevity::Unknown, percentOfRun(F));
  });
  Figure("sizes", [](const Figures &F) {
    return distribution(F.has(Measure::Sizes), F.SizeHistogram, F.Size);
  });
  Figure("lifetimes", [](const Figures &F) {
    return distribution(F.has(Measure::Lifetimes), F.LifetimeHistogram,
                        F.LifetimeNs);
  });
}

void html::writeContextTables(json::OStream &J, const View &V,
                              ArrayRef<const Context *> Rows, bool WithSource) {
  StackTables Stacks(V);
  for (const Context *C : Rows)
    Stacks.add(V, *C);
  writeCosts(J, V, Rows);
  J.attributeObject("contexts", [&] {
    Stacks.writeContextColumns(J);
    writeFigures(J, V, Rows);
  });
  Stacks.writeTables(J, WithSource);
}
