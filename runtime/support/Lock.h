//===- Lock.h - A lock for the rare paths -----------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_LOCK_H
#define HEAPPROF_RUNTIME_SUPPORT_LOCK_H

#include "runtime/platform/Process.h"

#include <atomic>

namespace heapprof::rt {

/// The holder takes no signals, so a handler can never wait for its own thread.
/// Taking it costs system calls.
class Lock {
public:
  void lock() {
    const platform::SignalMask Mask = platform::blockAllSignals();
    while (Held.exchange(true, std::memory_order_acquire))
      platform::sleepMicroseconds(1);
    HoldersMask = Mask;
  }

  void unlock() {
    const platform::SignalMask Mask = HoldersMask;
    Held.store(false, std::memory_order_release);
    platform::restoreSignals(Mask);
  }

private:
  std::atomic<bool> Held = false;
  platform::SignalMask HoldersMask = 0;
};

class [[nodiscard]] LockGuard {
public:
  explicit LockGuard(Lock &Guarded) : Guarded(Guarded) { Guarded.lock(); }
  LockGuard(const LockGuard &) = delete;
  LockGuard &operator=(const LockGuard &) = delete;
  ~LockGuard() { Guarded.unlock(); }

private:
  Lock &Guarded;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_LOCK_H
