//===- CsvReport.cpp - `show --format=csv` --------------------------------===//

#include "profile/analysis/Names.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;

/// Spreadsheets refuse a longer cell than 32,767 characters.
constexpr size_t MaxCellBytes = 32000;

/// Keeps \p Raw from acting on a spreadsheet or a terminal, or ending the cell.
static std::string quote(StringRef Raw) {
  std::string Text = escapeForTerminal(Raw.take_front(MaxCellBytes + 1));
  if (Text.size() > MaxCellBytes) {
    size_t End = MaxCellBytes;
    while ((Text[End] & 0xc0) == 0x80)
      --End;
    Text = Text.substr(0, End) + "...";
  }
  if (StringRef(Text).ltrim().take_front().find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  if (Text.find_first_of(",;\"") == std::string::npos)
    return Text;
  return '"' + join(split(Text, '"'), "\"\"") + '"';
}

namespace {

/// Writes a row, or with the same calls the header.
class CsvRow {
public:
  CsvRow(raw_ostream &OS, bool IsHeader) : OS(OS), IsHeader(IsHeader) {}
  CsvRow(const CsvRow &) = delete;
  ~CsvRow() { OS << '\n'; }

  void text(StringRef Name, StringRef Value) {
    OS << Comma << (IsHeader ? Name.str() : quote(Value));
  }
  void number(StringRef Name, std::optional<UInt128> Value) {
    text(Name, Value ? formatInteger(*Value) : "");
  }
  void range(const Twine &Name, const Range &R, bool Known) {
    number((Name + "_min").str(), valueIf(Known && !R.empty(), R.Min));
    number((Name + "_max").str(), valueIf(Known && !R.empty(), R.Max));
  }

private:
  raw_ostream &OS;
  bool IsHeader;
  ListSeparator Comma{","};
};

} // namespace

static void writeSite(CsvRow &Row, const Profile &P, const Frame &F,
                      bool HasFunction) {
  Row.text("function", HasFunction ? fullFunctionName(P, F) : "");
  Row.text("file", P.string(F.File));
  Row.number("line", valueIf(F.Line != 0, F.Line));
  Row.number("column", valueIf(F.Column != 0, F.Column));
  Row.text("module", P.string(F.Module));
}

static void writeDetail(CsvRow &Row, const Figures &F) {
  const UsageSummary Sum = UsageSummary::of(F).value_or(UsageSummary());
  const bool Known = F.Detail && Sum.hasBytes();
  Row.number("bytes_read", valueIf(Known, Sum.Read));
  Row.number("bytes_written", valueIf(Known, Sum.Written));
  Row.number("bytes_touched", valueIf(Known, Sum.Touched));
  Row.number("bytes_only_written", valueIf(Known, Sum.OnlyWritten));
  Row.text("detail_complete", F.Detail ? toStringRef(Sum.Complete) : "");
  Row.text("type",
           F.Detail && F.Detail->Type ? StringRef(F.Detail->Type->Name) : "");
}

static void writeFigures(CsvRow &Row, const View &V, const Figures &F) {
  const AccessCounts Accesses = F.Accesses.value_or(AccessCounts());
  const std::optional<bool> Overlapped = F.overlapped();
  Row.number("allocations", F.ifMeasured(Measure::Allocations, F.Allocations));
  Row.number("bytes", F.ifMeasured(Measure::Allocations, F.Bytes));
  Row.range("size", F.Size, F.has(Measure::Sizes));
  Row.number("accesses", valueIf(F.Accesses.has_value(), Accesses.Total));
  Row.range("accesses", Accesses.PerObject, F.Accesses.has_value());
  Row.number("lifetime_ns_avg", F.meanLifetimeNs());
  Row.range("lifetime_ns", F.LifetimeNs, F.has(Measure::Lifetimes));
  Row.number("lifetime_overlaps", F.ifMeasured(Measure::Overlaps, F.Overlaps));
  Row.text("overlapped", Overlapped ? toStringRef(*Overlapped) : "");
  Row.number("migrated", F.ifMeasured(Measure::Migrated, F.Migrated));
  Row.number("temporary", F.ifMeasured(Measure::Temporary, F.Temporary));
  Row.number("leaked_objects", F.ifMeasured(Measure::Leaks, F.LeakedObjects));
  Row.number("leaked_bytes", F.ifMeasured(Measure::Leaks, F.LeakedBytes));
  Row.number("bytes_at_peak", F.ifMeasured(Measure::Peak, F.BytesAtPeak));
  Row.number("growths", F.ifMeasured(Measure::Growth, F.Growths));
  Row.text("hotness", toString(V.classes().hotness(F)));
  Row.text("longevity", toString(V.classes().longevity(F)));
  writeDetail(Row, F);
  Row.text("estimated", toStringRef(V.profile().isEstimated()));
}

/// These come late, so that the older columns keep their places.
static void writeSurvey(CsvRow &Row, const View &V, const Figures &F) {
  Row.number("lost_bytes", F.ifMeasured(Measure::Lost, F.LostBytes));
  Row.number("reachable_bytes", F.reachableBytes());
  Row.number("pinned_bytes", F.ifMeasured(Measure::Pinned, F.PinnedBytes));
  Row.number("mapped_bytes", F.ifMeasured(Measure::Mapped, F.MappedBytes));
  if (V.window())
    Row.number("window_bytes", F.InWindow);
}

/// Only an estimated profile has these columns, after all others.
static void writeMargins(CsvRow &Row, const View &V, const Figures &F) {
  if (!V.profile().isEstimated())
    return;
  constexpr std::pair<StringLiteral, StringLiteral> Columns[] = {
      {"allocations_margin", "allocations"}, {"bytes_margin", "bytes"},
      {"accesses_margin", "accesses"},       {"temporary_margin", "temporary"},
      {"leaked_bytes_margin", "leaked"},     {"bytes_at_peak_margin", "peak"}};
  for (const auto &[Column, CostName] : Columns) {
    const Cost &By = *findCost(CostName);
    const std::optional<CostValue> Variance = CostVariance(By).add(F).value();
    const auto Margin =
        static_cast<UInt128>(std::ceil(marginOfError(Variance.value_or(0))));
    Row.number(Column, valueIf(Variance && By.ValueOf(F), Margin));
  }
}

static std::string describeStack(const View &V, const Context &C) {
  std::string Text;
  for (const Node &N : V.profile().stack(C)) {
    if (Text.size() > MaxCellBytes)
      break;
    Text += (Text.empty() ? "" : " < ") + V.frames().shortName(N.Callee).str();
    if (const uint32_t Line = V.profile().frame(N).Line; Line != 0)
      Text += ":" + std::to_string(Line);
  }
  return Text;
}

/// Null gives the header.
static void writeRow(raw_ostream &OS, const View &V, const Context *Source) {
  const Profile &P = V.profile();
  const Context None;
  const Context &C = Source ? *Source : None;
  const NodeId Site = V.siteOf(C);
  CsvRow Row(OS, !Source);
  writeSite(Row, P, Site == RootNode ? Frame() : P.frame(P.Nodes[Site]),
            Site != RootNode);
  writeFigures(Row, V, C.Stats);
  Row.text("leak_kind",
           C.Stats.LeakedObjects != 0 ? toString(V.leakKind(C)) : "");
  Row.text("pool", toStringRef(V.isOfPools()));
  Row.text("stack", describeStack(V, C));
  writeSurvey(Row, V, C.Stats);
  writeMargins(Row, V, C.Stats);
}

static void writeRow(raw_ostream &OS, const View &V, const Groups &All,
                     const Group *Source) {
  const Group None;
  const Group &G = Source ? *Source : None;
  CsvRow Row(OS, !Source);
  writeSite(Row, V.profile(), All.sharedPart(V, G),
            G.Site != RootNode && All.By <= Grouping::Function);
  writeFigures(Row, V, G.Stats);
  Row.number("contexts", valueIf(All.By != Grouping::Thread, G.NumContexts));
  writeSurvey(Row, V, G.Stats);
  if (All.By == Grouping::Thread)
    Row.text("thread", G.Thread);
  writeMargins(Row, V, G.Stats);
}

void heapprof::writeCsvReport(raw_ostream &OS, const View &V,
                              const ReportOptions &Options) {
  const size_t Limit = Options.Top.value_or(SIZE_MAX);
  if (const Groups *All = Options.Grouped) {
    writeRow(OS, V, *All, nullptr);
    for (const Group *G : All->rank(Options.SortBy, Limit))
      writeRow(OS, V, *All, G);
    return;
  }
  writeRow(OS, V, nullptr);
  for (auto [Owner, C] : rankAllContexts(V, Options))
    writeRow(OS, *Owner, C);
}
