//===- World.cpp - Holds the runtime still for a moment -------------------===//

#include "runtime/tracking/World.h"

#include "runtime/platform/Memory.h"

namespace heapprof::rt {

bool World::stop() {
  // A thread that ends an Update tells nobody, so the one stopper has to poll.
  constexpr long PollMicroseconds = 100;
  // A thread that was stuck the last time probably still is.
  static bool GaveUp = false;
  const platform::Clock::Ticks Start = platform::Clock::now();
  const auto HasTime = [&] {
    return platform::Clock::toNanoseconds(platform::Clock::now() - Start) /
               1000 <
           PatienceMicroseconds / (GaveUp ? 50 : 1);
  };
  bool AllStopped = true;
  bool Fenced = false;
  Stopped = 1;
  Thread::forEach([&](const Thread &Other) {
    // Whoever claims a Thread from now on will see Stopped.
    if (&Other == Thread::attached() || !Other.isInUse())
      return;
    if (!Fenced)
      platform::fenceAllThreads();
    Fenced = true;
    bool IsBusy = false;
    while ((IsBusy = Other.Updating.load(std::memory_order_acquire)) &&
           HasTime())
      platform::sleepMicroseconds(PollMicroseconds);
    AllStopped &= !IsBusy;
  });
  GaveUp = !AllStopped;
  return AllStopped;
}

void World::resume() {
  Stopped = 0;
  if (!platform::isSingleThreaded())
    platform::wake(Stopped);
}

void World::waitUntilResumed(Thread &Own) {
  // The stopper is gone if this is the child of a fork that ran no handlers.
  while (Stopped != 0) {
    Own.Updating = false;
    while (Stopped != 0)
      if (!platform::waitWhile(Stopped, 1, 4 * PatienceMicroseconds))
        resume();
    Own.Updating = true;
  }
}

} // namespace heapprof::rt
