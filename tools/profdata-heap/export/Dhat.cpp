//===- Dhat.cpp - Export for DHAT's viewer --------------------------------===//
//
// The format is that of Valgrind's dhat/dh_main.c, and dh_view.js reads it. A
// "program point" is a context.
//
// The viewer shows lifetimes, the peak and leaks only if every program point
// has all of their fields, and it prints null as 0. So a figure that was not
// measured is the string "NaN", which it prints as such, and which stays so in
// every sum.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Names.h"
#include "profile/analysis/StructView.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/export/Contributions.h"
#include "tools/profdata-heap/export/Exports.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace heapprof;

constexpr StringLiteral Unmeasured = "NaN";
/// The mean lifetime up to which the viewer lists blocks as short-lived.
constexpr unsigned ShortLivedMicroseconds = 10;

/// The viewer shows this count of an offset as infinite, and refuses more.
constexpr uint64_t MaxOffsetCount = 0xffff;

/// The viewer takes offsets to be those of whole blocks, all of one size.
static bool hasBlockOffsets(const Figures &F) {
  if (!F.hasFullDetail() || F.Size.Min != F.Size.Max)
    return false;
  const Usage &U = *F.Detail;
  return F.Size.Max != 0 && F.Size.Max <= U.offsetLimit() &&
         (!U.Type || U.Type->Prefix == 0);
}

/// How many objects make up BytesAtPeak, where that follows from other figures.
static std::optional<uint64_t> objectsAtPeak(const Figures &F) {
  if (!F.has(Measure::Peak | Measure::Sizes) || F.Size.Min == 0)
    return std::nullopt;
  if (F.BytesAtPeak == 0)
    return 0;
  if (F.Size.Min == F.Size.Max && F.BytesAtPeak % F.Size.Min == 0)
    return F.BytesAtPeak / F.Size.Min;
  return valueIf<uint64_t>(F.overlapped() == false, 1);
}

/// When the interval of the timeline begins in which the peak was reached.
static std::optional<UInt128> timeOfPeak(const Run &R) {
  for (const Level &L : R.Timeline)
    if (L.Bytes == R.PeakBytes)
      return L.TimeNs;
  return std::nullopt;
}

static std::string describeFrame(const View &V, FrameId Id) {
  const Profile &P = V.profile();
  const Frame &F = P.Frames[Id];
  std::string Text = V.frames().fullName(Id).str();
  raw_string_ostream OS(Text);
  if (F.File != NoString)
    OS << " (" << P.string(F.File) << ':' << F.Line << ':' << F.Column << ')';
  else if (F.Module != NoString)
    OS << " (in " << P.string(F.Module) << ')';
  return escapeForTerminal(Text);
}

namespace {

class DhatWriter {
public:
  DhatWriter(raw_ostream &OS, const View &V)
      : J(OS), V(V), P(V.profile()), IndexOfFrame(P.Frames.size()),
        Detail(UsageSummary::of(P.Contexts)),
        HasLifetimes(V.totals().PeakBytes || V.totals().LeakedBytes) {}

  void write();

private:
  void writeCount(StringRef Key, std::optional<uint64_t> Value);
  void writeContribution(StringRef Key, const Context &C, TotalField Total) {
    writeCount(Key, valueIf((V.totals().*Total).has_value(),
                            contributionOf(V, C, Total)));
  }
  void writeTime(StringRef Key, std::optional<UInt128> Nanoseconds);
  void writeProcesses();
  void writeLifetimes(const Context &C);
  void writeAccesses(const Figures &F);
  void writeStack(const Context &C);

  json::OStream J;
  const View &V;
  const Profile &P;
  /// The viewer refuses equal stacks, so frames that read the same stay apart.
  std::vector<std::string> FrameTexts = {"[root]"};
  std::vector<size_t> IndexOfFrame;
  StringMap<size_t> IndexOfMarker;
  std::optional<UsageSummary> Detail;
  bool HasLifetimes;
};

} // namespace

void DhatWriter::writeCount(StringRef Key, std::optional<uint64_t> Value) {
  J.attribute(Key, Value ? json::Value(*Value) : json::Value(Unmeasured));
}

void DhatWriter::writeTime(StringRef Key, std::optional<UInt128> Nanoseconds) {
  J.attributeBegin(Key);
  if (Nanoseconds)
    J.rawValue(formatInteger(*Nanoseconds) + "e-3");
  else
    J.value(Unmeasured);
  J.attributeEnd();
}

void DhatWriter::writeProcesses() {
  const Run None;
  const Run &Main = P.Runs.empty() ? None : *P.peakRun();
  std::string Command = escapeForTerminal(P.string(Main.Program));
  if (P.Runs.size() > 1)
    Command += " (" + formatCount(P.Runs.size()) + " processes)";
  if (P.isEstimated())
    Command += " (estimated from samples)";
  if (Detail && !Detail->Complete)
    Command +=
        " (reads and writes are partial: " + Detail->describeGaps() + ")";
  if (Detail && V.pools())
    Command += " (without the reads and writes of pool objects)";
  J.attribute("cmd", Command);
  writeCount("pid", valueIf<uint64_t>(Main.Pid != 0, Main.Pid));

  uint64_t Longest = 0;
  for (const Run &R : P.Runs)
    Longest = std::max(Longest, R.DurationNs);
  J.attribute("tu", "µs");
  J.attribute("Mtu", "s");
  writeTime("te", valueIf<UInt128>(Longest != 0, Longest));
  if (HasLifetimes) {
    writeTime("tg", timeOfPeak(Main));
    J.attribute("tuth", ShortLivedMicroseconds);
  }
}

void DhatWriter::writeLifetimes(const Context &C) {
  const Figures &F = C.Stats;
  writeTime("tl", F.ifMeasured(Measure::Lifetimes, F.TotalLifetimeNs));
  // A context's own maximum is known only if its objects took turns.
  const bool OneAtATime = F.overlapped() == false && F.has(Measure::Sizes);
  writeCount("mb", valueIf(OneAtATime, F.Size.Max));
  writeCount("mbk", valueIf<uint64_t>(OneAtATime, F.Allocations != 0));
  writeContribution("gb", C, &Totals::PeakBytes);
  writeCount("gbk", V.totals().PeakBytes ? objectsAtPeak(F) : std::nullopt);
  writeContribution("eb", C, &Totals::LeakedBytes);
  writeContribution("ebk", C, &Totals::LeakedObjects);
}

void DhatWriter::writeAccesses(const Figures &F) {
  const UsageSummary Sum = UsageSummary::of(F).value_or(UsageSummary());
  const bool Known = F.Detail && Sum.hasBytes();
  writeCount("rb", valueIf<uint64_t>(Known, Sum.Read));
  writeCount("wb", valueIf<uint64_t>(Known, Sum.Written));
  if (!hasBlockOffsets(F))
    return;
  J.attributeArray("acc", [&] {
    for (const StructRow &Row :
         StructView(*F.Detail, StructView::ByOffset).Rows) {
      const RangeUse Use = Row.Use.value_or(RangeUse());
      // A negative number repeats the next.
      J.value(-static_cast<int64_t>(Row.Size));
      J.value(std::min(SaturatingAdd(Use.Reads, Use.Writes), MaxOffsetCount));
    }
  });
}

void DhatWriter::writeStack(const Context &C) {
  for (const Node &N : P.stack(C)) {
    size_t &Index = IndexOfFrame[N.Callee];
    if (Index == 0) {
      Index = FrameTexts.size();
      FrameTexts.push_back(describeFrame(V, N.Callee));
    }
    J.value(Index);
  }
  if (const StringRef Marker = stackMarker(C); !Marker.empty()) {
    const auto [It, IsNew] =
        IndexOfMarker.try_emplace(Marker, FrameTexts.size());
    if (IsNew)
      FrameTexts.emplace_back(Marker);
    J.value(It->second);
  }
}

void DhatWriter::write() {
  J.object([&] {
    J.attribute("dhatFileVersion", 2);
    J.attribute("mode", "heap");
    J.attribute("verb", "Allocated");
    J.attribute("bklt", HasLifetimes);
    J.attribute("bkacc", Detail.has_value());
    writeProcesses();
    J.attributeArray("pps", [&] {
      for (const Context &C :
           make_filter_range(P.Contexts, [](const Context &Each) {
             return !Each.Stats.onlyMaps();
           }))
        J.object([&] {
          writeContribution("tb", C, &Totals::Bytes);
          writeContribution("tbk", C, &Totals::Allocations);
          if (HasLifetimes)
            writeLifetimes(C);
          if (Detail)
            writeAccesses(C.Stats);
          J.attributeArray("fs", [&] { writeStack(C); });
        });
    });
    J.attributeArray("ftbl", [&] {
      for (const StringRef Text : FrameTexts)
        J.value(Text);
    });
  });
}

Error heapprof::checkDhat(const View &V, const Cost &) {
  if (!V.totals().Bytes)
    return createStringError(
        "DHAT needs counts of all allocations, which this profile lacks");
  for (const TotalField Total :
       {&Totals::Allocations, &Totals::Bytes, &Totals::PeakBytes,
        &Totals::LeakedObjects, &Totals::LeakedBytes})
    if (Error E = checkSum(V, Total, MaxExactInDouble, "DHAT"))
      return E;
  if (const std::optional<UsageSummary> Sum =
          UsageSummary::of(V.profile().Contexts);
      Sum && std::max(Sum->Read, Sum->Written) > MaxExactInDouble)
    return createStringError("too large for DHAT: " +
                             formatCount(std::max(Sum->Read, Sum->Written)) +
                             " bytes read or written, and the limit is " +
                             formatCount(MaxExactInDouble));
  return Error::success();
}

void heapprof::writeDhat(raw_ostream &OS, const View &V, const Cost &) {
  DhatWriter(OS, V).write();
  OS << '\n';
}
