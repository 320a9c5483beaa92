//===- GranuleCounting.cpp - A count for every 16 bytes -------------------===//

#include "runtime/counting/GranuleCounting.h"
#include "runtime/counting/Policies.h"
#include "runtime/tracking/FastPaths.h"

namespace heapprof::rt {

void startGranuleCounting() {
  class OnlyGranules final : public GranuleCounting {};
  static constinit OnlyGranules Policy;
  GranuleCounts::start();
  TheTracker.start(Policy);
}

} // namespace heapprof::rt
