//===- JsonReport.cpp - `show --format=json` ------------------------------===//
//
// report.schema.json describes the output.
//
//===----------------------------------------------------------------------===//

#include "format/Histogram.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/findings/Findings.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;

static void writeRange(json::OStream &J, const Range &R, bool Known = true) {
  J.attribute("min", valueIf(Known && !R.empty(), R.Min));
  J.attribute("max", valueIf(Known && !R.empty(), R.Max));
}

static void writeDistribution(json::OStream &J, const std::string &Name,
                              const Histogram &H, const Range &Values,
                              bool Known) {
  if (!Known) {
    J.attribute(Name + "_histogram", nullptr);
    J.attribute(Name + "_percentiles", nullptr);
    return;
  }
  J.attributeArray(Name + "_histogram", [&] {
    for (const Histogram::Bucket &B : H.buckets())
      writeCompact(J, [&](json::OStream &Line) {
        Line.attribute("min", histogram::lowestIn(B.Index));
        Line.attribute("max", histogram::highestIn(B.Index));
        Line.attribute("count", B.Count);
      });
  });
  J.attributeBegin(Name + "_percentiles");
  writeCompact(J, [&](json::OStream &Line) {
    for (unsigned Percent : ReportedPercentiles)
      Line.attribute("p" + std::to_string(Percent),
                     H.percentile(Percent, Values));
  });
  J.attributeEnd();
}

namespace {

class JsonWriter {
public:
  JsonWriter(raw_ostream &OS, const View &V, const ReportOptions &Options)
      : J(OS, /*IndentSize=*/2), V(V), P(V.profile()), Options(Options),
        Frames(V), Listed(rankAllContexts(V, Options)) {}

  void write() {
    J.object([&] {
      J.attribute("schema", JsonSchemaVersion);
      J.attribute("estimated", P.isEstimated());
      writeCaveats(J, &V);
      J.attributeObject("totals", [&] { writeTotals(J, V.totals()); });
      writeLeaks();
      writeDetailTotals();
      if (const std::optional<MomentRange> &Time = V.window())
        J.attributeObject("window", [&] {
          J.attribute("from_ns", valueIf(Time->From.has_value(),
                                         Time->From.value_or(Moment()).TimeNs));
          J.attribute("to_ns", Time->To.TimeNs);
        });
      J.attribute("contexts_left_out", V.numLeftOut());
      J.attributeObject("thresholds", [&] { writeThresholds(); });
      J.attributeArray("findings", [&] { writeFindings(); });
      J.attributeArray("processes", [&] {
        for (const Run &R : P.Runs)
          J.object([&] { writeRun(R); });
      });
      if (Options.Grouped)
        writeGroups(*Options.Grouped);
      if (Options.Types)
        J.attributeArray("types", [&] { writeTypes(); });
      J.attributeArray("contexts", [&] {
        for (auto [Owner, C] : Listed)
          J.object([&] { writeContext(*Owner, *C); });
      });
    });
  }

private:
  void writeLeaks();
  void writeDetailTotals();
  void writeThresholds();
  void writeFindings();
  void writeRun(const Run &R);
  void writeGroups(const Groups &All);
  void writeTypes();
  void writeContext(const View &Owner, const Context &C);
  void writeFigures(const Figures &F, const Classifier &Classes);

  json::OStream J;
  const View &V;
  const Profile &P;
  const ReportOptions &Options;
  JsonFrames Frames;
  std::vector<std::pair<const View *, const Context *>> Listed;
};

} // namespace

void JsonWriter::writeLeaks() {
  if (V.totals().LeakedBytes)
    J.attributeObject("leaks", [&] { writeLiveBlocks(J, V); });
  else
    J.attribute("leaks", nullptr);
}

void JsonWriter::writeDetailTotals() {
  if (const std::optional<UsageSummary> Sum = UsageSummary::of(P.Contexts))
    J.attributeObject("detail", [&] { writeUsageSummary(J, *Sum); });
  else
    J.attribute("detail", nullptr);
}

void JsonWriter::writeThresholds() {
  for (const ThresholdSetting &Setting : thresholdSettings()) {
    std::string Key = Setting.Name.str();
    std::ranges::replace(Key, '-', '_');
    J.attribute(Key, P.ClassThresholds.*Setting.Member);
  }
}

void JsonWriter::writeFindings() {
  DenseMap<const Context *, size_t> Positions;
  for (auto [Index, C] : enumerate(make_second_range(Listed)))
    Positions[C] = Index;
  for (const Finding &F : findProblems(V))
    J.object([&] {
      J.attribute("kind", F.Kind);
      J.attribute("title", textOrNull(F.Title));
      J.attribute("evidence", textOrNull(F.Evidence));
      J.attribute("remedy", textOrNull(F.Remedy));
      Frames.writeFrame(J, "site", F.Site);
      J.attributeArray("contexts", [&] {
        for (const Context *C : F.Contexts)
          if (auto It = Positions.find(C); It != Positions.end())
            J.value(It->second);
      });
    });
}

void JsonWriter::writeRun(const Run &R) {
  J.attribute("program", textOrNull(P.string(R.Program)));
  J.attribute("host", textOrNull(P.string(R.Host)));
  J.attribute("pid", valueIf(R.Pid != 0, R.Pid));
  J.attribute("rank", valueIf(R.Rank >= 0, R.Rank));
  writeTotals(J, R.Sum);
  J.attribute("duration_ns", valueIf(R.DurationNs != 0, R.DurationNs));
  J.attribute("exited", R.Exited);
  J.attribute("estimated", R.Estimated);
  J.attribute("dump", R.DumpNumber);
  std::string Id;
  raw_string_ostream(Id) << format_hex_no_prefix(R.Id >> 64, 16)
                         << format_hex_no_prefix(static_cast<uint64_t>(R.Id),
                                                 16);
  J.attribute("run_id", Id);
  writeLevels(J, "timeline", R.Timeline, !R.Timeline.empty());
  writeSurvey(J, R);
}

void JsonWriter::writeGroups(const Groups &All) {
  J.attribute("group_by", toString(All.By));
  J.attributeArray("groups", [&] {
    for (const Group *G :
         All.rank(Options.SortBy, Options.Top.value_or(SIZE_MAX)))
      J.object([&] {
        const bool OfThreads = All.By == Grouping::Thread;
        writeGroupKey(J, V, G->Site, All.By);
        if (OfThreads)
          J.attribute("thread", textOrNull(G->Thread));
        J.attribute("contexts", valueIf(!OfThreads, G->NumContexts));
        writeFigures(G->Stats, V.classes());
      });
  });
}

void JsonWriter::writeTypes() {
  const std::vector<TypeUsage> All = sumByType(V);
  for (const TypeUsage &T :
       ArrayRef(All).take_front(Options.Top.value_or(SIZE_MAX)))
    J.object([&] {
      J.attribute("contexts", T.Contexts.size());
      writeInteger(J, "elements", T.Elements);
      writeDetail(J, T.Sum);
    });
}

void JsonWriter::writeContext(const View &Owner, const Context &C) {
  Frames.writeStack(J, C);
  J.attribute("site_index", P.depthOf(C, V.siteOf(C)));
  J.attribute("pool", Owner.isOfPools());
  writeFigures(C.Stats, Owner.classes());
  J.attribute("leak_kind",
              valueIf(C.Stats.has(Measure::Leaks) && C.Stats.LeakedObjects != 0,
                      toString(Owner.leakKind(C))));
}

void JsonWriter::writeFigures(const Figures &F, const Classifier &Classes) {
  J.attribute("allocations", F.ifMeasured(Measure::Allocations, F.Allocations));
  J.attributeObject("size", [&] {
    J.attribute("total", F.ifMeasured(Measure::Allocations, F.Bytes));
    writeRange(J, F.Size, F.has(Measure::Sizes));
  });
  if (F.Accesses)
    J.attributeObject("accesses", [&, &Accesses = *F.Accesses] {
      J.attribute("total", Accesses.Total);
      writeRange(J, Accesses.PerObject);
    });
  else
    J.attribute("accesses", nullptr);
  if (F.has(Measure::Lifetimes))
    J.attributeObject("lifetime_ns", [&] {
      writeInteger(J, "total", F.TotalLifetimeNs);
      writeInteger(J, "avg", F.meanLifetimeNs());
      writeRange(J, F.LifetimeNs);
    });
  else
    J.attribute("lifetime_ns", nullptr);
  for (const Metric &M : Metrics) {
    if (!M.JsonKey.empty())
      J.attribute(M.JsonKey, F.ifMeasured(M.Kind, F.*M.Field));
    if (M.Field == &Figures::Overlaps)
      J.attribute("overlapped", F.overlapped());
  }
  J.attribute("reachable_bytes", F.reachableBytes());
  J.attribute("steady_growth_bytes",
              F.ifMeasured(Measure::Moments, F.SteadyGrowth));
  if (V.window())
    J.attribute("window_bytes", F.InWindow);
  writeLevels(J, "history", F.History,
              F.has(Measure::Moments) || !F.History.empty());
  if (P.isEstimated())
    J.attributeObject("standard_errors", [&] {
      for (const StringRef Name : {"allocations", "bytes", "accesses", "peak",
                                   "leaked", "temporary"}) {
        const std::optional<CostValue> Variance =
            CostVariance(*findCost(Name)).add(F).value();
        J.attribute(Name,
                    valueIf(Variance.has_value(), std::sqrt(static_cast<double>(
                                                      Variance.value_or(0)))));
      }
    });
  J.attribute("hotness", toString(Classes.hotness(F)));
  J.attribute("longevity", toString(Classes.longevity(F)));
  J.attribute("hotness_reason", Classes.hotnessReason(F));
  J.attribute("longevity_reason", Classes.longevityReason(F));
  writeDetail(J, F);
  writeDistribution(J, "size", F.SizeHistogram, F.Size, F.has(Measure::Sizes));
  writeDistribution(J, "lifetime", F.LifetimeHistogram, F.LifetimeNs,
                    F.has(Measure::Lifetimes));
}

std::vector<std::pair<const View *, const Context *>>
heapprof::rankAllContexts(const View &V, const ReportOptions &Options) {
  std::vector<std::pair<const View *, const Context *>> All;
  std::vector<const Figures *> Stats;
  for (const View *Each = &V; Each; Each = Each->pools())
    for (const Context &C : Each->profile().Contexts) {
      All.emplace_back(Each, &C);
      Stats.push_back(&C.Stats);
    }
  decltype(All) Ranked;
  for (size_t Index :
       rankFigures(Stats, Options.SortBy, Options.Top.value_or(SIZE_MAX)))
    Ranked.push_back(All[Index]);
  return Ranked;
}

void heapprof::writeJsonReport(raw_ostream &OS, const View &V,
                               const ReportOptions &Options) {
  JsonWriter(OS, V, Options).write();
  OS << '\n';
}
