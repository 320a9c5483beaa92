//===- Reports.cpp - The result of a trial, as text and JSON --------------===//

#include "tools/profdata-heap/trial/Reports.h"
#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/data/Json.h"
#include "tools/profdata-heap/text/Printer.h"
#include "tools/profdata-heap/trial/Statistics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::trial;

namespace {

struct Figure {
  StringLiteral Key;
  StringLiteral Label;
  Series Trial::*Values;
  std::string (*Format)(UInt128);
};

} // namespace

constexpr Figure TrialFigures[] = {
    {"wall_time_ns", "wall time", &Trial::WallNs, formatDuration},
    {"cpu_time_ns", "CPU time", &Trial::CpuNs, formatDuration},
    {"peak_resident_bytes", "peak memory", &Trial::PeakBytes, formatBytes},
    {"final_resident_bytes", "final memory", &Trial::FinalBytes, formatBytes}};

static std::string formatRatio(double Ratio) {
  return formatv("{0:F3}", Ratio);
}

static std::string describeChange(const Estimate &E) {
  const double Percent = std::abs(E.ratio() - 1) * 100;
  const std::string Amount =
      (Percent < 0.1 ? "<0.1" : formatv("{0:F1}", Percent).str()) + "%";
  switch (judge(E)) {
  case Verdict::Lower:
    return Amount + " less";
  case Verdict::Higher:
    return Amount + " more";
  case Verdict::NoDifference:
    return "no measurable difference";
  case Verdict::TooFewRuns:
    return "too few runs to tell";
  }
  llvm_unreachable("unknown verdict");
}

/// "a", "a or b", or "a, b or c".
static std::string listOf(ArrayRef<StringRef> Items, StringRef Conjunction) {
  if (Items.size() == 1)
    return Items.front().str();
  return (join(Items.drop_back(), ", ") + " " + Conjunction + " " +
          Items.back())
      .str();
}

static void printConclusion(Printer &Out, const Trial &T) {
  const auto Say = [&](Verdict Wanted, StringRef Lead, StringRef Conjunction) {
    SmallVector<StringRef> Labels;
    for (const Figure &F : TrialFigures)
      if (const auto E = estimate((T.*F.Values).On, (T.*F.Values).Off);
          E && judge(*E) == Wanted)
        Labels.push_back(F.Label);
    if (!Labels.empty())
      Out.line(Lead + " " + listOf(Labels, Conjunction) + ".");
  };
  Say(Verdict::Lower, "Hints lower", "and");
  Say(Verdict::Higher, "Hints raise", "and");
  Say(Verdict::NoDifference, "There is no measurable difference in", "or");
  Say(Verdict::TooFewRuns, "There were too few runs to judge", "or");
}

void trial::writeText(raw_ostream &OS, const Trial &T) {
  Printer Out(OS);
  Out.row("command", escapeForTerminal(join(T.Words, " ")));
  Out.row("runs", Twine(T.Pairs) + " with hints on and " + Twine(T.Pairs) +
                      " with hints off, in turn");
  if (!T.Process.empty())
    Out.row("memory of", escapeForTerminal(T.Process));
  Out.line();

  std::vector<std::vector<std::string>> Rows = {
      {"", "hints off", "hints on", "on/off", "95% interval", "with hints"}};
  for (const Figure &F : TrialFigures) {
    const auto E = estimate((T.*F.Values).On, (T.*F.Values).Off);
    if (!E) {
      Rows.push_back({F.Label.str(), "-", "-", "-", "-", "not measured"});
      continue;
    }
    const std::optional<Interval> Bounds = E->Bounds;
    Rows.push_back(
        {F.Label.str(), F.Format(std::llround(E->Off)),
         F.Format(std::llround(E->On)), formatRatio(E->ratio()),
         Bounds ? formatRatio(Bounds->Low) + " to " + formatRatio(Bounds->High)
                : "-",
         describeChange(*E)});
  }
  Out.table(Rows);
  Out.line();
  printConclusion(Out, T);
  if (!T.Caveats.empty())
    Out.line();
  for (const TrialCaveat &Each : T.Caveats)
    Out.paragraph("caveat", Each.Message, Printer::Style::Alert);
}

static void writeSamples(json::OStream &J, StringRef Key,
                         ArrayRef<std::optional<uint64_t>> Samples) {
  J.attributeBegin(Key);
  J.rawValue([&](raw_ostream &OS) { OS << json::Value(json::Array(Samples)); });
  J.attributeEnd();
}

static void writeSeries(json::OStream &J, const Series &S) {
  const std::optional<Estimate> E = estimate(S.On, S.Off);
  if (!E) {
    J.value(nullptr);
    return;
  }
  constexpr StringLiteral Verdicts[] = {"lower", "higher", "no_difference",
                                        "too_few_runs"};
  const std::optional<Interval> Bounds = E->Bounds;
  J.object([&] {
    J.attribute("on", std::llround(E->On));
    J.attribute("off", std::llround(E->Off));
    J.attribute("ratio", E->ratio());
    J.attribute("interval",
                Bounds ? json::Value(json::Object{{"low", Bounds->Low},
                                                  {"high", Bounds->High}})
                       : nullptr);
    J.attribute("verdict", Verdicts[static_cast<size_t>(judge(*E))]);
    writeSamples(J, "on_samples", S.On);
    writeSamples(J, "off_samples", S.Off);
  });
}

void trial::writeJson(raw_ostream &OS, const Trial &T) {
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute("schema", JsonSchemaVersion);
    J.attributeArray("command", [&] {
      for (const std::string &Word : T.Words)
        J.value(Word.empty() ? "" : textOrNull(Word));
    });
    J.attribute("runs", T.Pairs);
    J.attribute("process", textOrNull(T.Process));
    J.attributeArray("caveats", [&] {
      for (const TrialCaveat &Each : T.Caveats)
        J.object([&] {
          J.attribute("kind", Each.Kind);
          J.attribute("message", Each.Message);
        });
    });
    for (const Figure &F : TrialFigures) {
      J.attributeBegin(F.Key);
      writeSeries(J, T.*F.Values);
      J.attributeEnd();
    }
  });
  OS << '\n';
}
