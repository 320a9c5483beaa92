//===- World.cpp - Holds the runtime still for a dump ---------------------===//

#include "runtime/tracking/World.h"

#include "runtime/platform/Memory.h"

namespace heapprof::rt {

static constexpr long PollMicroseconds = 50;

/// Fork handlers may allocate while their thread has the world stopped.
static thread_local bool IsStopper = false;

void World::stop() {
  IsStopper = true;
  Stopped = true;
  bool Fenced = false;
  // A thread may never finish, if a signal handler has parked it.
  long PollsLeft = 5000000 / PollMicroseconds;
  Thread::forEach([&](const Thread &Other) {
    // Whoever claims a Thread from now on will see Stopped.
    if (&Other == Thread::attached() || !Other.isInUse())
      return;
    if (!Fenced)
      platform::fenceAllThreads();
    Fenced = true;
    while (Other.Updating.load(std::memory_order_acquire) && PollsLeft-- > 0)
      platform::sleepMicroseconds(PollMicroseconds);
  });
}

void World::resume() {
  IsStopper = false;
  Stopped.store(false, std::memory_order_release);
}

void World::waitUntilResumed(Thread &Own) {
  while (Stopped && !IsStopper) {
    Own.Updating = false;
    platform::sleepMicroseconds(PollMicroseconds);
    Own.Updating = true;
  }
}

} // namespace heapprof::rt
