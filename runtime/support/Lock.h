//===- Lock.h - A lock for the rare paths -----------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_LOCK_H
#define HEAPPROF_RUNTIME_SUPPORT_LOCK_H

#include "runtime/platform/Process.h"

#include <atomic>

namespace heapprof::rt {

/// For use within a ThreadScope, where signal handlers cannot enter the
/// runtime.
class SpinLock {
public:
  void lock() {
    for (unsigned Tries = 0; Held.exchange(true, std::memory_order_acquire);
         ++Tries)
      if (Tries > 100)
        platform::sleepMicroseconds(1);
  }
  void unlock() { Held.store(false, std::memory_order_release); }

private:
  std::atomic<bool> Held = false;
};

/// The holder takes no signals, so a handler can never wait for its own thread.
/// Taking it costs system calls.
class Lock {
public:
  void lock() {
    const platform::SignalMask Mask = platform::blockAllSignals();
    Inner.lock();
    HoldersMask = Mask;
  }

  void unlock() {
    const platform::SignalMask Mask = HoldersMask;
    Inner.unlock();
    platform::restoreSignals(Mask);
  }

private:
  SpinLock Inner;
  platform::SignalMask HoldersMask = 0;
};

template <typename LockT> class [[nodiscard]] LockGuard {
public:
  explicit LockGuard(LockT &Guarded) : Guarded(Guarded) { Guarded.lock(); }
  LockGuard(const LockGuard &) = delete;
  LockGuard &operator=(const LockGuard &) = delete;
  ~LockGuard() { Guarded.unlock(); }

private:
  LockT &Guarded;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_LOCK_H
