//===- NoCounting.cpp - The policy of the preloaded library ---------------===//

#include "runtime/counting/Policies.h"
#include "runtime/shadow/Stripes.h"
#include "runtime/tracking/FastPaths.h"

namespace heapprof::rt {

void startWithoutCounting() {
  /// It keeps the stripes ready for an instrumented library.
  class NoCounting final : public CountingPolicy {
  public:
    void restartAfterFork() override { TheStripes.restartAfterFork(); }
    void threadStarting() override { TheStripes.join(); }
    void threadEnding() override { TheStripes.leave(); }
  };
  static constinit NoCounting Policy;
  TheTracker.start(Policy);
}

} // namespace heapprof::rt
