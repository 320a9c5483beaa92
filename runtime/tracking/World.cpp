//===- World.cpp - Holds the runtime still for a moment -------------------===//

#include "runtime/tracking/World.h"

#include "runtime/os/Memory.h"

namespace heapprof::rt {

bool World::stop() {
  // A thread that ends an Update tells nobody, so the one stopper has to poll.
  constexpr long PollMicroseconds = 100;
  const os::Clock::Ticks Start = os::Clock::now();
  const auto HasTime = [&] {
    return os::Clock::toNanoseconds(os::Clock::now() - Start) / 1000 <
           TimeoutMicroseconds / (GaveUp ? 50 : 1);
  };
  bool AllStopped = true;
  bool Fenced = false;
  Stopped = 1;
  Thread::forEach([&](const Thread &Other) {
    // Whoever claims a Thread from now on will see Stopped.
    if (&Other == Thread::attached() || !Other.isInUse())
      return;
    if (!Fenced)
      os::fenceAllThreads();
    Fenced = true;
    bool IsBusy = false;
    while ((IsBusy = Other.Updating.load(std::memory_order_acquire)) &&
           HasTime())
      os::sleepMicroseconds(PollMicroseconds);
    AllStopped &= !IsBusy;
  });
  GaveUp = !AllStopped;
  return AllStopped;
}

void World::resume() {
  Stopped = 0;
  if (!os::isSingleThreaded())
    os::wake(Stopped);
}

void World::waitUntilResumed(Thread &Own) {
  // The stopper is gone if this is the child of a fork that ran no handlers.
  while (Stopped != 0) {
    Own.Updating = false;
    while (Stopped != 0)
      if (!os::waitWhile(Stopped, 1, 4 * TimeoutMicroseconds))
        resume();
    Own.Updating = true;
  }
}

} // namespace heapprof::rt
