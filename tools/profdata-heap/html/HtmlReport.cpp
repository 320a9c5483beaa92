//===- HtmlReport.cpp - A report as one web page --------------------------===//

#include "tools/profdata-heap/html/HtmlReport.h"
#include "profile/analysis/Residency.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/findings/Findings.h"
#include "tools/profdata-heap/html/Assets.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/Page.h"
#include "tools/profdata-heap/html/PageData.h"
#include "tools/profdata-heap/text/Sections.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

constexpr size_t MaxTimelines = 256;

/// The costliest contexts, and then the leading one of each finding.
static std::vector<const Context *> chooseRows(const View &V,
                                               const ReportOptions &Options,
                                               ArrayRef<Finding> Findings) {
  const size_t Limit = Options.Top.value_or(DefaultContexts);
  SetVector<const Context *, std::vector<const Context *>> Rows;
  // Ranking alone would take permanent and suppressed blocks for leaks.
  for (bool HasCost : {true, false}) {
    auto Part = make_filter_range(V.profile().Contexts, [&](const Context &C) {
      return (V.costOf(Options.SortBy, C).value_or(0) != 0) == HasCost;
    });
    const auto Ranked = rankRows(Part, Options.SortBy, Limit - Rows.size());
    Rows.insert(Ranked.begin(), Ranked.end());
  }
  for (const Finding &F : Findings)
    if (!isInPools(V, *F.Contexts.front()))
      Rows.insert(F.Contexts.front());
  return Rows.takeVector();
}

static std::string describeCall(const View &V, NodeId Call) {
  const Profile &P = V.profile();
  if (Call == RootNode)
    return "(unknown stack)";
  const Frame &F = P.frame(P.Nodes[Call]);
  std::string Text = printable(V.frames().shortName(P.Nodes[Call].Callee), 200);
  if (F.File != NoString)
    Text += "  " + printable(sys::path::filename(P.string(F.File)), 200) + ":" +
            std::to_string(F.Line);
  return Text;
}

static void writeFindings(json::OStream &J, const View &V,
                          ArrayRef<Finding> Findings,
                          ArrayRef<const Context *> Rows) {
  DenseMap<const Context *, size_t> Indices;
  for (const auto [Index, C] : enumerate(Rows))
    Indices[C] = Index;
  J.attributeArray("findings", [&] {
    for (const Finding &F : Findings)
      J.object([&] {
        const Context *Lead = F.Contexts.front();
        J.attribute("title", printable(F.Title));
        J.attribute("evidence", printable(F.Evidence));
        J.attribute("remedy", printable(F.Remedy));
        J.attributeArray("contexts", [&] {
          for (const Context *C : F.Contexts)
            if (const auto It = Indices.find(C); It != Indices.end())
              J.value(It->second);
        });
        J.attribute("numContexts", F.Contexts.size());
        J.attribute("depth", isInPools(V, *Lead)
                                 ? std::nullopt
                                 : V.profile().depthOf(*Lead, F.Site));
        if (isInPools(V, *Lead))
          J.attribute("poolSite", describeCall(V, F.Site));
      });
  });
}

static void writeSeries(json::OStream &J, StringRef Key,
                        ArrayRef<Level> Levels) {
  J.attributeArray(Key, [&] {
    for (const Level &L : Levels)
      J.value(json::Array{L.TimeNs, L.Bytes});
  });
}

static void writeAccount(json::OStream &J, const Profile &P) {
  const Run *R = P.largestRun();
  J.attribute("accountOf", R ? printable(text::describeRun(P, *R), 200) : "");
  J.attributeArray("account", [&] {
    for (const AccountRow &Row : R ? accountOf(*R) : std::vector<AccountRow>())
      J.value(json::Array{Row.Description, Row.AtPeak, Row.AtDump});
  });
}

static void writeMoments(json::OStream &J, const Profile &P,
                         ArrayRef<const Context *> Rows) {
  J.attributeArray("moments", [&] {
    if (const Run *R = P.peakRun())
      for (const Moment &M : R->Moments)
        J.value(json::Array{M.TimeNs, M.Bytes, M.Cutoff, M.Unlisted});
  });
  J.attributeArray("histories", [&] {
    for (size_t Index = 0; Index != Rows.size(); ++Index)
      if (!Rows[Index]->Stats.History.empty())
        J.object([&] {
          J.attribute("context", Index);
          J.attribute("stacks", Rows[Index]->Stats.NumStacks);
          writeSeries(J, "levels", Rows[Index]->Stats.History);
        });
  });
}

static void writeThreads(json::OStream &J, const View &V) {
  const std::optional<Groups> All =
      expectedToOptional(Groups::create(V, Grouping::Thread));
  J.attributeArray("threads", [&] {
    for (const Group &G : All ? All->Rows : std::vector<Group>())
      J.value(json::Object{{"name", printable(G.Thread, 200)},
                           {"allocations", G.Stats.Allocations},
                           {"bytes", G.Stats.Bytes},
                           {"live", G.Stats.LeakedBytes}});
  });
}

static void writeProcesses(json::OStream &J, const Profile &P) {
  const std::vector<const Run *> Ranked = P.runsByPeak();
  J.attributeArray("processes", [&] {
    for (size_t Index = 0; Index != Ranked.size(); ++Index)
      J.object([&] {
        const Run &R = *Ranked[Index];
        J.attribute("name", printable(text::describeRun(P, R), 200));
        J.attribute("duration", valueIf(R.DurationNs != 0, R.DurationNs));
        J.attributeObject("totals", [&] { writeTotals(J, R.Sum); });
        const bool IsCharted = Index < MaxTimelines;
        writeSeries(J, "timeline",
                    IsCharted ? R.Timeline : std::vector<Level>());
        writeSeries(J, "resident",
                    IsCharted ? R.ResidentTimeline : std::vector<Level>());
      });
  });
}

static void writeReport(json::OStream &J, const View &V,
                        const ReportOptions &Options) {
  const Profile &P = V.profile();
  const std::vector<Finding> Findings =
      Options.MaxFindings == 0 ? std::vector<Finding>() : findProblems(V);
  const std::vector<const Context *> Rows = chooseRows(V, Options, Findings);

  J.attribute("title", describePrograms(P));
  J.attribute("ofPools", V.isOfPools());
  J.attribute("numPoolContexts",
              V.pools() ? V.pools()->profile().Contexts.size() : 0);
  J.attribute("sort", nameOnPage(Options.SortBy));
  J.attribute("groupBy", toString(Grouping::Context));
  J.attribute("estimated", P.isEstimated());
  J.attributeArray("caveats", [&] {
    for (const Caveat &Each : V.caveats())
      J.value(printable(Each.Message));
  });
  J.attribute("exited", P.allExited());
  J.attribute("numContexts", P.Contexts.size());
  J.attribute("numUnselected", V.numLeftOut());
  J.attribute("numFirstFindings", Options.MaxFindings);
  J.attribute("percentiles", json::Array(ReportedPercentiles));
  J.attribute("meanDensity", V.classes().meanDensity());
  J.attributeObject("thresholds", [&] {
    for (const ThresholdSetting &S : thresholdSettings())
      J.attribute(S.Name, P.ClassThresholds.*S.Member);
  });
  J.attributeObject("totals", [&] { writeTotals(J, V.totals()); });
  J.attributeObject("live", [&] { writeLiveBlocks(J, V); });
  writeFindings(J, V, Findings, Rows);
  writeProcesses(J, P);
  writeAccount(J, P);
  writeMoments(J, P, Rows);
  writeThreads(J, V);
  writeContextTables(J, V, Rows, Options.EmbedSource);
  writeUsages(J, V, Rows);
}

void heapprof::writeHtmlReport(raw_ostream &OS, const View &V,
                               const ReportOptions &Options) {
  writePage(OS, ProfileScript,
            [&](json::OStream &J) { writeReport(J, V, Options); });
}
