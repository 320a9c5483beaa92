//===- World.h - Holds the runtime still for a moment -----------*- C++ -*-===//
//
// Threads change the runtime's tables only within an Update, which costs them
// two plain stores and a load. The thread that stops the world pays for the
// fence that makes this safe: afterwards every other thread either has been
// seen to be in an Update, or will see that it must wait. The end of an Update
// releases its changes to the stopper, and resuming releases the stopper's to
// the next Update.
//
// The program itself keeps running until it next allocates or frees. An Update
// never spans a call to the allocator, so it never waits for the allocator's
// locks.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_WORLD_H
#define HEAPPROF_RUNTIME_TRACKING_WORLD_H

#include "runtime/tracking/Thread.h"

#include <atomic>

namespace heapprof::rt {

class World {
public:
  /// How long anyone waits for a thread that may never go on.
  static constexpr long TimeoutMicroseconds = 5000000;

  class [[nodiscard]] Update {
  public:
    explicit Update(Thread &Own);
    Update(const Update &) = delete;
    Update &operator=(const Update &) = delete;
    ~Update() { Own.Updating.store(false, std::memory_order_release); }

  private:
    Thread &Own;
  };

  /// Waits for the Updates of other threads, and holds back new ones. Returns
  /// false if it gave up on one, as when a signal handler has parked a thread.
  /// Only one thread at a time may do this. Until it resumes the world, it must
  /// take no signal and no lock, and must not call libc's allocator.
  bool stop();
  void resume();
  bool isStopped() const { return Stopped != 0; }

private:
  void waitUntilResumed(Thread &Own);

  std::atomic<uint32_t> Stopped;
  /// A thread that was stuck the last time probably still is.
  bool GaveUp = false;
};

inline constinit World TheWorld;

[[gnu::always_inline]] inline World::Update::Update(Thread &Own) : Own(Own) {
  HEAPPROF_ASSERT(!Own.Updating);
  Own.Updating.store(true, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  // The stopper makes no fence for a Thread that it saw unused, so an acquire
  // would not do: this must also be ordered after Thread::claim.
  if (TheWorld.isStopped()) [[unlikely]]
    TheWorld.waitUntilResumed(Own);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_WORLD_H
