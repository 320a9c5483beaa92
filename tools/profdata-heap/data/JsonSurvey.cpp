//===- JsonSurvey.cpp - Where a process's memory is, as JSON --------------===//

#include "profile/analysis/Residency.h"
#include "tools/profdata-heap/data/Json.h"

using namespace llvm;
using namespace heapprof;

/// Writes an object for each row, on one line each, or null.
template <typename Row>
static void writeRows(json::OStream &J, StringRef Key, ArrayRef<Row> Rows,
                      bool IsKnown,
                      void (*Write)(json::OStream &, const Row &)) {
  if (!IsKnown) {
    J.attribute(Key, nullptr);
    return;
  }
  J.attributeArray(Key, [&] {
    for (const Row &Each : Rows)
      writeCompact(J, [&](json::OStream &Line) { Write(Line, Each); });
  });
}

void heapprof::writeLevels(json::OStream &J, StringRef Key,
                           ArrayRef<Level> Levels, bool IsKnown) {
  writeRows<Level>(J, Key, Levels, IsKnown, [](auto &Line, const Level &L) {
    Line.attribute("time_ns", L.TimeNs);
    Line.attribute("bytes", L.Bytes);
  });
}

static void writeAccount(json::OStream &J, StringRef Key, const Residency &At,
                         bool IsKnown) {
  if (!IsKnown) {
    J.attribute(Key, nullptr);
    return;
  }
  J.attributeObject(Key, [&] {
    J.attribute("time_ns", At.TimeNs);
    for (const ResidentPart &Part : ResidentParts)
      J.attribute(Part.Key, At.*Part.Bytes);
    J.attribute("unitemized_bytes", unitemizedBytes(At));
    J.attribute("profiler_bytes", At.Profiler);
  });
}

void heapprof::writeSurvey(json::OStream &J, const Run &R) {
  const auto [Peak, Last] = R.Resident.value_or(Footprint());
  const bool HasParts = R.Resident && R.has(Measure::Resident);
  J.attribute("resident_bytes", valueIf(R.Resident.has_value(), Last.Resident));
  J.attribute("profiler_bytes", valueIf(HasParts, Last.Profiler));
  writeAccount(J, "resident_at_peak", Peak, HasParts);
  writeAccount(J, "resident_at_dump", Last, HasParts);
  writeLevels(J, "resident_timeline", R.ResidentTimeline,
              !R.ResidentTimeline.empty());
  writeRows<Moment>(J, "moments", R.Moments, !R.Moments.empty(),
                    [](auto &Line, const Moment &M) {
                      Line.attribute("time_ns", M.TimeNs);
                      Line.attribute("bytes", M.Bytes);
                      Line.attribute("cutoff_bytes", M.Cutoff);
                      Line.attribute("unlisted_bytes", M.Unlisted);
                    });
  writeRows<NamedThreads>(J, "threads", R.Threads, !R.Threads.empty(),
                          [](auto &Line, const NamedThreads &T) {
                            Line.attribute("name", textOrNull(T.Name));
                            Line.attribute("allocations", T.Allocations);
                            Line.attribute("bytes", T.Bytes);
                            Line.attribute("live_objects", T.LiveObjects);
                            Line.attribute("live_bytes", T.LiveBytes);
                          });
}
