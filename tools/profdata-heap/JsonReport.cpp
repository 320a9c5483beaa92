//===- JsonReport.cpp - `show --format=json` ------------------------------===//

#include "format/Histogram.h"
#include "profile/Classify.h"
#include "profile/Units.h"
#include "tools/profdata-heap/Names.h"
#include "tools/profdata-heap/Report.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace heapprof;

constexpr int SchemaVersion = 1;

/// Null for the empty string, which stands for an unknown one.
static json::Value textOrNull(StringRef Text) {
  if (Text.empty())
    return nullptr;
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

template <typename T> static std::optional<T> valueIf(bool Known, T Value) {
  return Known ? std::optional(Value) : std::nullopt;
}

/// json::Value holds no more than 64 bits.
static void writeInteger(json::OStream &J, StringRef Key,
                         std::optional<UInt128> Value) {
  J.attributeBegin(Key);
  J.rawValue(Value ? formatInteger(*Value) : "null");
  J.attributeEnd();
}

static void writeRange(json::OStream &J, const Range &R) {
  J.attribute("min", valueIf(!R.empty(), R.Min));
  J.attribute("max", valueIf(!R.empty(), R.Max));
}

static void writeHistogram(json::OStream &J, StringRef Key,
                           const Histogram &H) {
  J.attributeArray(Key, [&] {
    for (const Histogram::Bucket &B : H.buckets())
      J.rawValue([&](raw_ostream &OS) {
        json::OStream Line(OS);
        Line.object([&] {
          Line.attribute("min", histogram::lowestIn(B.Index));
          Line.attribute("max", histogram::highestIn(B.Index));
          Line.attribute("count", B.Count);
        });
      });
  });
}

static std::string renderFrame(const Profile &P, const Node &N) {
  const Frame &F = P.frame(N);
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS);
  J.object([&] {
    J.attribute("function", textOrNull(fullFunctionName(P, F)));
    J.attribute("file", textOrNull(P.string(F.File)));
    J.attribute("line", valueIf(F.Line != 0, F.Line));
    J.attribute("column", valueIf(F.Column != 0, F.Column));
    J.attribute("module", textOrNull(P.string(F.Module)));
    J.attribute("inlined", N.Inlined);
    J.attribute("linkage_name", textOrNull(P.string(F.Function)));
    J.attribute("function_line", valueIf(F.FunctionLine != 0, F.FunctionLine));
    J.attribute("offset", valueIf(F.File == NoString, F.Offset));
  });
  return Text;
}

namespace {

class JsonWriter {
public:
  JsonWriter(raw_ostream &OS, const Profile &P)
      : J(OS, /*IndentSize=*/2), P(P), Classes(P), FrameTexts(P.Frames.size()) {
  }

  void write(ArrayRef<const Context *> Contexts) {
    J.object([&] {
      J.attribute("schema", SchemaVersion);
      // No input format is sampled.
      J.attribute("estimated", false);
      J.attributeObject("totals", [&] { writeTotals(P.totals()); });
      J.attributeObject("thresholds", [&] { writeThresholds(); });
      J.attributeArray("processes", [&] {
        for (const Run &R : P.Runs)
          J.object([&] { writeRun(R); });
      });
      J.attributeArray("contexts", [&] {
        for (const Context *C : Contexts)
          J.object([&] {
            writeStack(*C);
            writeFigures(C->Stats);
          });
      });
    });
  }

private:
  void writeTotals(const Totals &Sum) {
    writeInteger(J, "allocations", Sum.Allocations);
    writeInteger(J, "bytes", Sum.Bytes);
    writeInteger(J, "accesses", Sum.Accesses);
    writeInteger(J, "peak_bytes", Sum.PeakBytes);
    writeInteger(J, "leaked_objects", Sum.LeakedObjects);
    writeInteger(J, "leaked_bytes", Sum.LeakedBytes);
    writeInteger(J, "temporary", Sum.Temporary);
  }

  void writeThresholds() {
    for (const ThresholdSetting &Setting : thresholdSettings()) {
      std::string Key = Setting.Name.str();
      std::ranges::replace(Key, '-', '_');
      J.attribute(Key, P.Limits.*Setting.Member);
    }
  }

  void writeRun(const Run &R) {
    J.attribute("program", textOrNull(P.string(R.Program)));
    J.attribute("host", textOrNull(P.string(R.Host)));
    J.attribute("pid", R.Pid);
    J.attribute("rank", valueIf(R.Rank >= 0, R.Rank));
    J.attribute("peak_bytes", R.PeakBytes);
    J.attribute("duration_ns", R.DurationNs);
    J.attribute("exited", R.Exited);
    J.attribute("dump", R.DumpNumber);
    std::string Id;
    raw_string_ostream(Id) << format_hex_no_prefix(R.Id >> 64, 16)
                           << format_hex_no_prefix(static_cast<uint64_t>(R.Id),
                                                   16);
    J.attribute("run_id", Id);
  }

  void writeStack(const Context &C) {
    J.attributeArray("stack", [&] {
      for (const Node &N : P.stack(C)) {
        std::string &Text = FrameTexts[N.Callee][N.Inlined];
        if (Text.empty())
          Text = renderFrame(P, N);
        J.rawValue(Text);
      }
    });
    J.attribute("truncated", C.Kind == StackKind::Truncated);
    J.attribute("recursion_folded", C.Kind == StackKind::Folded);
    J.attribute("overflow", C.Kind == StackKind::Overflow);
  }

  void writeFigures(const Figures &F) {
    J.attribute("allocations", F.Allocations);
    J.attributeObject("size", [&] {
      J.attribute("total", F.Bytes);
      writeRange(J, F.Size);
    });
    if (F.Accesses)
      J.attributeObject("accesses", [&, &Accesses = *F.Accesses] {
        J.attribute("total", Accesses.Total);
        writeRange(J, Accesses.PerObject);
      });
    else
      J.attribute("accesses", nullptr);
    J.attributeObject("lifetime_ns", [&] {
      writeInteger(J, "total", F.TotalLifetimeNs);
      writeInteger(J, "avg", F.meanLifetimeNs());
      writeRange(J, F.LifetimeNs);
    });
    J.attribute("lifetime_overlaps", F.Overlaps);
    J.attribute("overlapped", F.overlapped());
    J.attribute("migrated", F.Migrated);
    J.attribute("temporary", F.Temporary);
    J.attribute("leaked_objects", F.LeakedObjects);
    J.attribute("leaked_bytes", F.LeakedBytes);
    J.attribute("bytes_at_peak", F.BytesAtPeak);
    J.attribute("hotness", toString(Classes.hotness(F)));
    J.attribute("longevity", toString(Classes.longevity(F)));
    J.attribute("hotness_reason", Classes.hotnessReason(F));
    J.attribute("longevity_reason", Classes.longevityReason(F));
    J.attribute("detail", nullptr);
    writeHistogram(J, "size_histogram", F.SizeHistogram);
    writeHistogram(J, "lifetime_histogram", F.LifetimeHistogram);
  }

  json::OStream J;
  const Profile &P;
  Classifier Classes;
  /// Each frame as JSON, not inlined and inlined. Rendered on first use.
  std::vector<std::array<std::string, 2>> FrameTexts;
};

} // namespace

void heapprof::writeJsonReport(raw_ostream &OS, const Profile &P,
                               const ReportOptions &Options) {
  JsonWriter(OS, P).write(
      rankContexts(P, Options.SortBy, Options.Top.value_or(P.Contexts.size())));
  OS << '\n';
}
