//===- ContextList.cpp - The costliest contexts as text -------------------===//

#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "tools/profdata-heap/text/Stacks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

static std::string describeFigures(const View &V, const Context &C,
                                   const Cost &SortBy) {
  const Figures &F = C.Stats;
  SmallVector<std::string> Parts;
  if (F.has(Measure::Allocations)) {
    Parts.push_back(countOf(F.Allocations, "object"));
    if (F.has(Measure::Sizes) && !F.Size.empty())
      Parts.back() += " of " + formatByteRange(F.Size.Min, F.Size.Max);
    if (F.Allocations > 1 && SortBy.Name != "bytes")
      Parts.push_back(formatBytes(F.Bytes) + " in all");
  } else {
    Parts.push_back(countOf(F.LeakedObjects, "live object"));
  }
  if (F.has(Measure::Peak) && F.BytesAtPeak != 0)
    Parts.push_back(formatBytes(F.BytesAtPeak) + " at peak");
  if (F.has(Measure::Temporary) && F.Temporary != 0)
    Parts.push_back(formatShare(F.Temporary, F.Allocations) + " temporary");
  if (F.has(Measure::Leaks | Measure::Allocations) && F.LeakedObjects != 0) {
    StringRef Fate = V.profile().allExited() ? "leaked" : "still live";
    if (V.leakKind(C) != LeakKind::Leak)
      Fate = V.leakKind(C) == LeakKind::Permanent ? "kept by the library"
                                                  : "suppressed";
    Parts.push_back((formatBytes(F.LeakedBytes) + " " + Fate).str());
  }
  return join(Parts, ", ");
}

static void writeClasses(Printer &Out, const View &V, const Figures &F) {
  const Classifier &Classes = V.classes();
  using enum Printer::Style;
  constexpr Printer::Style ByHotness[] = {Faint, Cold, Plain, Hot};
  const Hotness Heat = Classes.hotness(F);
  // The summary has said what no run measured.
  if (std::ranges::any_of(V.profile().Runs, &Run::CountsAccesses))
    Out.row(toString(Heat), Classes.hotnessReason(F),
            ByHotness[static_cast<size_t>(Heat)]);
  if (F.has(Measure::Lifetimes))
    Out.row(toString(Classes.longevity(F)), Classes.longevityReason(F), Plain);
}

void text::writeContexts(Printer &Out, const View &V,
                         const ReportOptions &Options) {
  const Cost &By = Options.SortBy;
  const Profile &P = V.profile();
  auto Costly = make_filter_range(P.Contexts, [&](const Context &C) {
    return V.costOf(By, C).value_or(0) != 0;
  });
  const std::vector<const Context *> Shown =
      rankRows(Costly, By, Options.Top.value_or(DefaultTop));
  CostValue ShownCost = 0;
  for (const Context *C : Shown)
    ShownCost += By.ValueOf(C->Stats).value_or(0);
  writeListHeading(
      Out, V, By, Shown.size(),
      countOf(P.Contexts.size(), V.isOfPools() ? "pool context" : "context"),
      ShownCost);

  const CostValue TotalCost = V.sumOf(By);
  const StackList Stacks(Out, V, Shown);
  const bool HasDetail = UsageSummary::of(P.Contexts).has_value();
  for (auto [Index, C] : enumerate(Shown)) {
    const CostValue Amount = By.ValueOf(C->Stats).value_or(0);
    Out.entry(
        Index, By.Format(Amount),
        (By.isAdditive() ? " (" + formatShare(Amount, TotalCost) + ")" : "") +
            ": " + describeFigures(V, *C, By));
    Stacks.write(*C, Options.FullStacks);
    writeClasses(Out, V, C->Stats);
    if (HasDetail)
      writeDetail(Out, C->Stats, Options.AllFields);
    if (Options.Histograms)
      writeHistograms(Out, C->Stats);
  }
}
