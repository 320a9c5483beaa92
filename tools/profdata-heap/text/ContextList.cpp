//===- ContextList.cpp - The costliest contexts as text -------------------===//

#include "profile/Units.h"
#include "tools/profdata-heap/analysis/Names.h"
#include "tools/profdata-heap/analysis/StackOutline.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

namespace {

class ContextWriter {
public:
  ContextWriter(Page &Out, const View &V, const ReportOptions &Options,
                ArrayRef<StackOutline> Outlines);

  void write(size_t Number, const Context &C, const StackOutline &Outline);

private:
  std::string describeFigures(const Context &C) const;
  void writeFrame(StringRef Label, FrameId Id, size_t Skipped = 0);
  void writeOutline(const StackOutline &Outline);
  void writeFullStack(const Context &C);
  void writeClasses(const Figures &F);

  Page &Out;
  const View &V;
  const Profile &P;
  const ReportOptions &Options;
  CostValue TotalCost;
  /// The columns shown for each file and line. One alone goes without saying.
  std::map<std::pair<StringId, uint32_t>, std::set<uint32_t>> Columns;
};

} // namespace

ContextWriter::ContextWriter(Page &Out, const View &V,
                             const ReportOptions &Options,
                             ArrayRef<StackOutline> Outlines)
    : Out(Out), V(V), P(V.profile()), Options(Options),
      TotalCost(V.sumOf(Options.SortBy)) {
  auto Note = [&](FrameId Id) {
    const Frame &F = P.Frames[Id];
    Columns[{F.File, F.Line}].insert(F.Column);
  };
  for (const StackOutline &Outline : Outlines) {
    for_each(Outline.Callees, Note);
    for (const OutlineFrame &Caller : Outline.Callers)
      Note(Caller.Id);
  }
}

void ContextWriter::writeFrame(StringRef Label, FrameId Id, size_t Skipped) {
  const Frame &F = P.Frames[Id];
  const std::string Note =
      Skipped == 0 ? "" : "  (" + formatCount(Skipped + 1) + " frames up)";
  Out.row(Label,
          Out.call(escapeForTerminal(V.frames().shortName(Id)),
                   describePlace(P, F, /*WithPath=*/false,
                                 Columns.at({F.File, F.Line}).size() > 1),
                   Page::Width - Page::LabelWidth - Note.size()) +
              Note);
}

void ContextWriter::writeOutline(const StackOutline &Outline) {
  writeFrame("at", Outline.Callers.front().Id);
  for (FrameId Callee : Outline.Callees)
    writeFrame("via", Callee);
  for (const OutlineFrame &Caller : drop_begin(Outline.Callers))
    writeFrame("from", Caller.Id, Caller.Skipped);
}

void ContextWriter::writeFullStack(const Context &C) {
  StringRef Label = "at";
  for (const Node &N : P.stack(C))
    Out.row(std::exchange(Label, "from"),
            Out.call(escapeForTerminal(V.frames().fullName(N.Callee)),
                     describePlace(P, P.frame(N), /*WithPath=*/true,
                                   /*WithColumn=*/true),
                     /*Room=*/SIZE_MAX) +
                (N.Inlined ? "  (inlined)" : ""));
}

std::string ContextWriter::describeFigures(const Context &C) const {
  const Figures &F = C.Stats;
  SmallVector<std::string> Parts;
  if (F.has(Measure::Allocations)) {
    Parts.push_back(countOf(F.Allocations, "object"));
    if (F.has(Measure::Sizes) && !F.Size.empty())
      Parts.back() +=
          " of " + formatBytes(F.Size.Min) +
          (F.Size.Min < F.Size.Max ? " to " + formatBytes(F.Size.Max) : "");
    if (F.Allocations > 1 && Options.SortBy.Name != "bytes")
      Parts.push_back(formatBytes(F.Bytes) + " in all");
  } else {
    Parts.push_back(countOf(F.LeakedObjects, "live object"));
  }
  if (F.has(Measure::Peak) && F.BytesAtPeak != 0)
    Parts.push_back(formatBytes(F.BytesAtPeak) + " at peak");
  if (F.has(Measure::Temporary) && F.Temporary != 0)
    Parts.push_back(formatShare(F.Temporary, F.Allocations) + " temporary");
  if (F.has(Measure::Leaks | Measure::Allocations) && F.LeakedObjects != 0) {
    StringRef Fate = P.allExited() ? "leaked" : "still live";
    if (V.leakKind(C) != LeakKind::Leak)
      Fate = V.leakKind(C) == LeakKind::Permanent ? "kept by the library"
                                                  : "suppressed";
    Parts.push_back((formatBytes(F.LeakedBytes) + " " + Fate).str());
  }
  return join(Parts, ", ");
}

void ContextWriter::writeClasses(const Figures &F) {
  const Classifier &Classes = V.classes();
  using enum Page::Style;
  constexpr Page::Style ByHotness[] = {Faint, Cold, Plain, Hot};
  const Hotness Heat = Classes.hotness(F);
  // The summary has said what no run measured.
  if (std::ranges::any_of(P.Runs, &Run::CountsAccesses))
    Out.row(toString(Heat), Classes.hotnessReason(F),
            ByHotness[static_cast<size_t>(Heat)]);
  if (F.has(Measure::Lifetimes))
    Out.row(toString(Classes.longevity(F)), Classes.longevityReason(F), Plain);
}

void ContextWriter::write(size_t Number, const Context &C,
                          const StackOutline &Outline) {
  const Cost &By = Options.SortBy;
  const CostValue Amount = By.Measure(C.Stats).value_or(0);
  Out.line();
  Out.line(
      Out.paint(Page::Style::Strong,
                "#" + Twine(Number) + "  " + By.Format(Amount)) +
      (By.isAdditive() ? " (" + formatShare(Amount, TotalCost) + ")" : "") +
      ": " + describeFigures(C));
  if (C.Kind == StackKind::Overflow)
    Out.row("at", "(all stacks past the runtime's limit on contexts)");
  else if (C.Leaf == RootNode)
    Out.row("at", Out.call(V, RootNode));
  else if (Options.FullStacks)
    writeFullStack(C);
  else
    writeOutline(Outline);
  if (C.Kind == StackKind::Truncated)
    Out.row("from", "(outer frames were not recorded)");
  else if (C.Kind == StackKind::Folded)
    Out.row("from", "(repeats of recursive calls were left out)");
  writeClasses(C.Stats);
  if (Options.Histograms)
    writeHistograms(Out, C.Stats);
}

void text::writeContexts(Page &Out, const View &V,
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
    ShownCost += By.Measure(C->Stats).value_or(0);
  writeListHeading(Out, V, By, Shown.size(),
                   countOf(P.Contexts.size(), "context"), ShownCost);

  const std::vector<StackOutline> Outlines = outlineStacks(V, Shown);
  ContextWriter Writer(Out, V, Options, Outlines);
  for (auto [Index, C, Outline] : enumerate(Shown, Outlines))
    Writer.write(Index + 1, *C, Outline);
}
