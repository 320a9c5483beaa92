//===- Charts.cpp - Histograms as text ------------------------------------===//

#include "format/Histogram.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

size_t text::scale(uint64_t Value, uint64_t Most, size_t Cells) {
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
