//===- Alarm.h - Work that is done as time passes ---------------*- C++ -*-===//
//
// The runtime has no thread of its own, as one would slow down and disturb a
// program that has only one. The program's calls to its allocator read the
// clock anyway, so the first of them after the alarm's time does the work.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_ALARM_H
#define HEAPPROF_RUNTIME_TRACKING_ALARM_H

#include "runtime/os/Clock.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

/// Its handlers run within a World::Update, and before the change to the heap
/// that the thread is about to make.
class Alarm {
public:
  using Ticks = os::Clock::Ticks;

  /// The heap has not changed since \p Due. The handler sets the next time.
  using DueHandler = void(Ticks Due);
  /// A thread is about to give back so many bytes, or has given back many in
  /// small steps.
  using ReleaseHandler = void(uint64_t Bytes);

  void start(DueHandler *WhenDue, ReleaseHandler *WhenReleasing) {
    OnDue = WhenDue;
    OnRelease = WhenReleasing;
  }
  void set(Ticks When) { Due = When; }
  Ticks due() const { return Due.load(std::memory_order_relaxed); }

  /// Returns whether it did.
  [[gnu::always_inline]] bool ringIfDue(Ticks Now) {
    if (Now < due()) [[likely]]
      return false;
    ring(Now);
    return true;
  }

  [[gnu::cold, clang::preserve_most]] void beforeRelease(uint64_t Bytes);

private:
  [[gnu::cold, clang::preserve_most]] void ring(Ticks Now);

  std::atomic<Ticks> Due = UINT64_MAX;
  DueHandler *OnDue = nullptr;
  ReleaseHandler *OnRelease = nullptr;
};

inline constinit Alarm TheAlarm;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_ALARM_H
