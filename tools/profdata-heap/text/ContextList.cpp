//===- ContextList.cpp - The costliest contexts as text -------------------===//

#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "tools/profdata-heap/text/Stacks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

/// For a context that has live objects.
static std::string describeFate(const View &V, const Context &C) {
  const Figures &F = C.Stats;
  const std::string Live = formatBytes(F.LeakedBytes);
  if (V.leakKind(C) != LeakKind::Leak)
    return Live + (V.leakKind(C) == LeakKind::Permanent ? " kept by the library"
                                                        : " suppressed");
  const std::optional<uint64_t> Reachable = F.reachableBytes();
  if (!Reachable)
    return Live + (V.profile().allExited() ? " leaked" : " still live");
  if (F.LostObjects == 0 || F.LostObjects >= F.LeakedObjects)
    return Live + (F.LostObjects == 0 ? " reachable" : " lost");
  return formatBytes(F.LostBytes) + " lost, " + formatBytes(*Reachable) +
         " reachable";
}

static std::string describeFigures(const View &V, const Context &C,
                                   const Cost &SortBy) {
  const Figures &F = C.Stats;
  SmallVector<std::string> Parts;
  if (F.onlyMaps())
    return "mapped by the program" +
           (F.has(Measure::Resident)
                ? ", " + formatBytes(F.MappedResidentBytes) + " resident"
                : "");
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
  if (F.has(Measure::Leaks | Measure::Allocations) && F.LeakedObjects != 0)
    Parts.push_back(describeFate(V, C));
  return join(Parts, ", ");
}

static void writeClasses(Printer &Out, const View &V, const Figures &F) {
  if (F.onlyMaps())
    return;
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
  const CostValue TotalCost = V.sumOf(By);
  writeListHeading(
      Out, By, Shown.size(),
      countOf(P.Contexts.size(), V.isOfPools() ? "pool context" : "context"),
      ShownCost, TotalCost);

  const StackList Stacks(Out, V, Shown);
  const bool HasDetail = UsageSummary::of(P.Contexts).has_value();
  for (auto [Index, C] : enumerate(Shown)) {
    const CostValue Amount = By.ValueOf(C->Stats).value_or(0);
    Out.entry(Index, By.Format(Amount),
              formatMargin(By, C->Stats) +
                  (By.isAdditive() ? " (" + formatShare(Amount, TotalCost) + ")"
                                   : "") +
                  ": " + describeFigures(V, *C, By));
    Stacks.write(*C, Options.FullStacks);
    writeClasses(Out, V, C->Stats);
    if (HasDetail)
      writeDetail(Out, C->Stats, Options.AllFields);
    if (Options.Histograms)
      writeHistograms(Out, C->Stats);
  }
}
