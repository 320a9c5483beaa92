//===- Alarm.cpp - Work that is done as time passes -----------------------===//

#include "runtime/tracking/Alarm.h"

namespace heapprof::rt {

void Alarm::ring(Ticks Now) {
  // One thread wins. If its handler is busy with a dump, the alarm rings again.
  constexpr Ticks Snooze = 1000000;
  if (Ticks Was = due();
      Now >= Was && Due.compare_exchange_strong(Was, Now + Snooze))
    OnDue(Was);
}

void Alarm::beforeRelease(uint64_t Bytes) {
  if (OnRelease)
    OnRelease(Bytes);
}

} // namespace heapprof::rt
