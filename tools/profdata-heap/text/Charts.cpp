//===- Charts.cpp - Histograms and the timeline as text -------------------===//

#include "format/Histogram.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

/// How many of \p Cells a bar fills. Anything above 0 shows.
static size_t scale(uint64_t Value, uint64_t Most, size_t Cells) {
  return Most == 0 ? 0 : ((UInt128{Value} * Cells) + Most - 1) / Most;
}

static void writeHistogram(Printer &Out, StringRef Label, const Histogram &H,
                           const Range &Values,
                           std::string (*Format)(UInt128)) {
  if (H.buckets().empty())
    return;
  SmallVector<std::string> Percentiles;
  for (unsigned Percent : ReportedPercentiles)
    Percentiles.push_back(
        formatv("p{0} <= {1}", Percent,
                Format(H.percentile(Percent, Values).value_or(0))));
  Out.row(Label, join(Percentiles, ", "));

  constexpr size_t BarWidth = 40;
  const uint64_t Most =
      std::ranges::max(H.buckets(), {}, &Histogram::Bucket::Count).Count;
  for (const auto &[Index, Count] : H.buckets())
    Out.row("",
            formatv("{0,9} to {1,-9} {2,13}  {3}",
                    Format(std::max(histogram::lowestIn(Index), Values.Min)),
                    Format(std::min(histogram::highestIn(Index), Values.Max)),
                    formatCount(Count),
                    Out.paint(Printer::Style::Place,
                              std::string(scale(Count, Most, BarWidth), '#'))));
}

void text::writeHistograms(Printer &Out, const Figures &F) {
  if (F.has(Measure::Sizes))
    writeHistogram(Out, "size", F.SizeHistogram, F.Size, formatBytes);
  else
    Out.row("size", "not measured");
  if (F.has(Measure::Lifetimes))
    writeHistogram(Out, "lifetime", F.LifetimeHistogram, F.LifetimeNs,
                   formatDuration);
  else
    Out.row("lifetime", "not measured");
}

/// The most bytes live in each of \p Count equal parts of the run.
static std::vector<uint64_t> resample(const Run &R, size_t Count) {
  auto ColumnOf = [&](uint64_t TimeNs) {
    return static_cast<size_t>(std::min<UInt128>(
        UInt128{TimeNs} * Count / (UInt128{R.DurationNs} + 1), Count - 1));
  };
  std::vector<uint64_t> Columns(Count);
  for (auto [Index, L] : enumerate(R.Timeline)) {
    const uint64_t End = Index + 1 < R.Timeline.size()
                             ? R.Timeline[Index + 1].TimeNs
                             : R.DurationNs;
    for (size_t C = ColumnOf(L.TimeNs); C <= ColumnOf(std::max(End, L.TimeNs));
         ++C)
      Columns[C] = std::max(Columns[C], L.Bytes);
  }
  return Columns;
}

void text::writeTimeline(Printer &Out, const View &V) {
  const Run *R = V.profile().peakRun();
  if (!R || R->Timeline.empty()) {
    Out.line();
    Out.line("This profile has no timeline.");
    return;
  }
  constexpr size_t Height = 12;
  constexpr size_t Width = 80;
  const std::vector<uint64_t> Columns = resample(*R, Width);
  const uint64_t Peak = std::ranges::max(Columns);
  Out.heading("Live bytes over time, of all contexts of " +
              describeRun(V.profile(), *R));
  Out.line();
  for (size_t Row = Height; Row != 0; --Row) {
    std::string Bars;
    for (uint64_t Bytes : Columns)
      Bars += scale(Bytes, Peak, Height) >= Row ? '#' : ' ';
    Out.row(Row % (Height / 2) == 0 ? formatBytes(UInt128{Peak} * Row / Height)
                                    : "",
            "|" + Out.paint(Printer::Style::Place, StringRef(Bars).rtrim()));
  }
  Out.row("", "+" + std::string(Width, '-'));
  const std::string End = formatDuration(R->DurationNs);
  Out.row("", "0" + std::string(Width - End.size(), ' ') + End);
}
