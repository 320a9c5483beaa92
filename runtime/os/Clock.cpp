//===- Clock.cpp - A cheap clock with nanosecond steps --------------------===//

#include "runtime/os/Clock.h"

#include "runtime/os/Syscall.h"

#include <ctime>

namespace heapprof::rt::os {

namespace {
/// One moment on both clocks.
struct Reading {
  Clock::Ticks Ticks;
  uint64_t Nanoseconds;
};
} // namespace

static Reading Origin;

static uint64_t nanosecondsOf(const timespec &Time) {
  return (Time.tv_sec * uint64_t{1000000000}) + Time.tv_nsec;
}

/// Keeps the tightest of a few tries, since any one may be interrupted.
template <typename Reader> static Reading readBothClocks(Reader Nanoseconds) {
  Reading Best = {};
  Clock::Ticks BestSpread = ~Clock::Ticks{0};
  for (int Try = 0; Try < 4; ++Try) {
    const Clock::Ticks Before = Clock::now();
    const uint64_t Time = Nanoseconds();
    const Clock::Ticks Spread = Clock::now() - Before;
    if (Spread < BestSpread) {
      BestSpread = Spread;
      Best = {Before + (Spread / 2), Time};
    }
  }
  return Best;
}

void Clock::start() {
  UsesCounter = arch::prepareTimeCounter();
  if (UsesCounter) {
    // It is too early to call libc, which would spare the system call.
    Origin = readBothClocks([] {
      timespec Time = {};
      systemCall(SYS_clock_gettime, CLOCK_MONOTONIC, &Time);
      return nanosecondsOf(Time);
    });
    return;
  }
  Rate = uint64_t{1} << RateShift;
  Reach = ~Ticks{0};
}

Clock::Ticks Clock::askTheKernel() {
  timespec Time = {};
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return nanosecondsOf(Time);
}

// Threads may race here. Whichever stores last has a good measurement.
void Clock::calibrate() {
  const Reading Now = readBothClocks(askTheKernel);
  if (Now.Ticks <= Origin.Ticks)
    return;
  const Ticks Elapsed = Now.Ticks - Origin.Ticks;
  const double PerTick =
      static_cast<double>(Now.Nanoseconds - Origin.Nanoseconds) /
      static_cast<double>(Elapsed);
  Rate.store(static_cast<uint64_t>(PerTick * (uint64_t{1} << RateShift)),
             std::memory_order_relaxed);
  Reach.store(2 * Elapsed, std::memory_order_release);
}

} // namespace heapprof::rt::os
