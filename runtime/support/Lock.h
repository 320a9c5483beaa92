//===- Lock.h - A lock for the rare paths -----------------------*- C++ -*-===//
//
// docs/internals/design.md has the order in which locks are taken.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_LOCK_H
#define HEAPPROF_RUNTIME_SUPPORT_LOCK_H

#include "runtime/os/Process.h"

#include <atomic>

namespace heapprof::rt {

/// Its waiters sleep. All zeros is an open lock. The holder must not take a
/// signal whose handler could want the lock, as within a ThreadScope.
class Lock {
public:
  void lock() { lockWithin(os::Forever); }

  /// Fails if one holder keeps the lock for that long.
  bool lockWithin(long Microseconds) {
    for (unsigned Tries = 0; Tries < SpinsBeforeSleep; ++Tries)
      if (uint32_t Seen = State.load(std::memory_order_relaxed);
          Seen == Open &&
          State.compare_exchange_weak(Seen, Held, std::memory_order_acquire))
        return true;
    if (Microseconds == 0)
      return false;
    while (State.exchange(Awaited, std::memory_order_acquire) != Open)
      if (!os::waitWhile(State, Awaited, Microseconds))
        return false;
    return true;
  }

  void unlock() {
    if (State.exchange(Open, std::memory_order_release) == Awaited)
      os::wake(State, 1);
  }

  /// Opens the lock in a forked child. Returns true if a thread of the parent
  /// held it, and so may have left what it guards half changed.
  bool breakAfterFork() { return State.exchange(Open) != Open; }

private:
  static constexpr uint32_t Open = 0;
  static constexpr uint32_t Held = 1;
  static constexpr uint32_t Awaited = 2;
  static constexpr unsigned SpinsBeforeSleep = 1000;

  std::atomic<uint32_t> State = Open;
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
