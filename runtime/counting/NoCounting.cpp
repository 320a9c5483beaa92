//===- NoCounting.cpp - The policy of the preloaded library ---------------===//

#include "runtime/counting/Policies.h"
#include "runtime/tracking/FastPaths.h"

namespace heapprof::rt {

void startWithoutCounting() {
  class NoCounting final : public CountingPolicy {};
  static constinit NoCounting Policy;
  TheTracker.start(Policy);
}

} // namespace heapprof::rt
