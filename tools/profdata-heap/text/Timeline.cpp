//===- Timeline.cpp - Live and resident bytes over time -------------------===//

#include "profile/model/Moments.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/text/Sections.h"
#include <numeric>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::text;

constexpr size_t Width = 80;
constexpr size_t MaxSites = 5;

static size_t columnOf(const Run &R, uint64_t TimeNs) {
  return std::min<UInt128>(
      UInt128{TimeNs} * Width / (UInt128{R.DurationNs} + 1), Width - 1);
}

static uint64_t startOf(const Run &R, size_t Column) {
  return UInt128{R.DurationNs} * std::min(Column, Width) / Width;
}

/// The most bytes in each column, where each level lasts until the next.
static std::vector<uint64_t> resample(const Run &R, ArrayRef<Level> Levels) {
  std::vector<uint64_t> Columns(Width);
  for (auto [Index, L] : enumerate(Levels)) {
    const uint64_t End =
        Index + 1 < Levels.size() ? Levels[Index + 1].TimeNs : R.DurationNs;
    for (size_t C = columnOf(R, L.TimeNs);
         C <= columnOf(R, std::max(End, L.TimeNs)); ++C)
      Columns[C] = std::max(Columns[C], L.Bytes);
  }
  return Columns;
}

/// The same where the bytes go in a straight line from each level to the next.
static std::vector<uint64_t> interpolate(const Run &R, ArrayRef<Level> Levels) {
  std::vector<uint64_t> Columns;
  for (size_t Column = 0; Column < Width; ++Column) {
    const uint64_t TimeNs = startOf(R, Column + 1);
    const Level *Next = std::ranges::lower_bound(
        Levels.begin(), Levels.end() - 1, TimeNs, {}, &Level::TimeNs);
    const Level Last = Next == Levels.begin() ? Level() : *std::prev(Next);
    const uint64_t Length = std::max<uint64_t>(Next->TimeNs - Last.TimeNs, 1);
    const uint64_t Part = std::min(TimeNs - Last.TimeNs, Length);
    Columns.push_back(((UInt128{Last.Bytes} * (Length - Part)) +
                       (UInt128{Next->Bytes} * Part)) /
                      Length);
  }
  // A brief peak must not fall between two columns.
  for (const Level &L : Levels)
    Columns[columnOf(R, L.TimeNs)] =
        std::max(Columns[columnOf(R, L.TimeNs)], L.Bytes);
  return Columns;
}

static uint64_t mostLive(const Group &G) {
  uint64_t Most = 0;
  for (const Level &L : G.Stats.History)
    Most = std::max(Most, L.Bytes);
  return Most;
}

/// The sites that had the most bytes live at any moment, if that can be seen.
static std::vector<Group> findLeaders(const View &V, uint64_t Peak) {
  std::vector<Group> Sites;
  if (std::optional<Groups> All =
          expectedToOptional(Groups::create(V, Grouping::Site)))
    Sites = std::move(All->Rows);
  erase_if(Sites, [&](const Group &G) { return mostLive(G) <= Peak / 24; });
  std::ranges::sort(Sites, {}, [](const Group &G) {
    return std::pair(~mostLive(G), G.Site);
  });
  Sites.resize(std::min(Sites.size(), MaxSites));
  return Sites;
}

/// \p MarkOf gives the character for some bytes up a column.
static void writeChart(Printer &Out, const Run &R, ArrayRef<uint64_t> Columns,
                       size_t Height,
                       function_ref<char(size_t, uint64_t)> MarkOf) {
  const uint64_t Most = *max_element(Columns);
  Out.line();
  for (size_t Row = Height; Row != 0; --Row) {
    const auto Bottom =
        static_cast<uint64_t>(UInt128{Most} * (Row - 1) / Height);
    const auto Top = static_cast<uint64_t>(UInt128{Most} * Row / Height);
    std::string Bars;
    // A cell shows what is in the middle of its filled part.
    for (auto [Index, Bytes] : enumerate(Columns))
      Bars += scale(Bytes, Most, Height) >= Row
                  ? MarkOf(Index, std::midpoint(Bottom, std::min(Top, Bytes)))
                  : ' ';
    Out.row(Row % (Height / 2) == 0 ? formatBytes(UInt128{Most} * Row / Height)
                                    : "",
            "|" + Out.paint(Printer::Style::Place, StringRef(Bars).rtrim()));
  }
  Out.row("", "+" + std::string(Width, '-'));
  const std::string End = formatDuration(R.DurationNs);
  Out.row("", "0" + std::string(Width - End.size(), ' ') + End);
}

static void writeHeap(Printer &Out, const View &V, const Run &R,
                      ArrayRef<uint64_t> Live) {
  const std::vector<Group> Sites =
      R.Moments.empty() ? std::vector<Group>() : findLeaders(V, R.PeakBytes);
  Out.heading("Live bytes over time, of all contexts of " +
              describeRun(V.profile(), R));
  writeChart(Out, R, Live, /*Height=*/12, [&](size_t Column, uint64_t Bytes) {
    if (Sites.empty())
      return '#';
    // A column is as high as the most that was live in it, which the next
    // moment may be the first to show.
    const Moment &When = *std::ranges::max_element(
        &momentAt(R.Moments, startOf(R, Column)),
        &momentAt(R.Moments, startOf(R, Column + 2)) + 1, {}, &Moment::Bytes);
    UInt128 Below = 0;
    for (auto [Index, G] : enumerate(Sites)) {
      Below += liveAt(G.Stats, When);
      if (Below > Bytes)
        return static_cast<char>('A' + Index);
    }
    return '#';
  });
  for (auto [Index, G] : enumerate(Sites))
    Out.row(std::string(1, static_cast<char>('A' + Index)),
            Out.call(V, G.Site, Printer::Width / 2) + ", up to " +
                formatBytes(mostLive(G)),
            Printer::Style::Place);
  if (!Sites.empty())
    Out.row("#", "other sites", Printer::Style::Place);
}

void text::writeTimeline(Printer &Out, const View &V) {
  const Run *R = V.profile().peakRun();
  if (!R || R->Timeline.empty()) {
    Out.line();
    Out.line("This profile has no timeline.");
    return;
  }
  const std::vector<uint64_t> Live = resample(*R, R->Timeline);
  writeHeap(Out, V, *R, Live);
  if (R->ResidentTimeline.size() < 2)
    return;
  Out.heading(
      "Resident bytes over time: # up to the live heap, and : above it");
  writeChart(Out, *R, interpolate(*R, R->ResidentTimeline), /*Height=*/8,
             [&](size_t Column, uint64_t Bytes) {
               return Bytes < Live[Column] ? '#' : ':';
             });
}
