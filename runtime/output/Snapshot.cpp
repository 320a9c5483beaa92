//===- Snapshot.cpp - The run's figures at one moment ---------------------===//

#include "runtime/output/Snapshot.h"

#include <algorithm>

namespace heapprof::rt {

Snapshot::Snapshot() : Taken(Census::take()) {
  settlePeak();
  History.extend(Time, static_cast<int64_t>(Taken.result().LiveHeapBytes));
  History.settle(static_cast<int64_t>(PeakBytes));
}

static bool isPool(size_t Id) {
  return (Contexts::All[Id].Flags & raw::Context::Pool) != 0;
}

/// With one thread this only adds up the shares. With more, they were not taken
/// at quite the same moment, and the threads may have hidden a higher peak.
void Snapshot::settlePeak() {
  const uint64_t LiveHeapBytes = Taken.result().LiveHeapBytes;
  for (ContextTotals &Sum : Totals) {
    HEAPPROF_ASSERT(Sum.All.Total.LeakedObjects <= Sum.All.Total.Objects);
    if (Sum.BytesAtPeak == 0)
      continue;
    const auto Most = static_cast<int64_t>(
        std::min<uint64_t>(Sum.All.Total.Bytes, INT64_MAX));
    Sum.BytesAtPeak = std::clamp<int64_t>(Sum.BytesAtPeak, 0, Most);
    PeakBytes += Sum.BytesAtPeak;
  }
  if (LiveHeapBytes <= PeakBytes)
    return;
  PeakBytes = LiveHeapBytes;
  for (size_t Id = 0; Id < Totals.size(); ++Id)
    Totals[Id].BytesAtPeak =
        isPool(Id) ? 0 : static_cast<int64_t>(Totals[Id].All.Total.LeakedBytes);
}

} // namespace heapprof::rt
