//===- Clock.h - A cheap clock with nanosecond steps ------------*- C++ -*-===//
//
// The time stamp counter, if it runs at a constant rate. Nothing waits to learn
// that rate: it is measured against the kernel's clock over the time since
// start(), and measured again whenever an interval to be converted outgrows the
// last measurement. The error of a conversion is therefore that of a few clock
// readings, however long the interval.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_CLOCK_H
#define HEAPPROF_RUNTIME_OS_CLOCK_H

#include "runtime/arch/Arch.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt::os {

class Clock {
public:
  using Ticks = uint64_t;

  static void start();

  static Ticks now() {
    return UsesCounter ? arch::readTimeCounter() : askTheKernel();
  }

  static uint64_t toNanoseconds(Ticks Interval) {
    if (Interval >= Reach.load(std::memory_order_acquire)) [[unlikely]]
      calibrate();
    return (static_cast<__uint128_t>(Interval) *
            Rate.load(std::memory_order_relaxed)) >>
           RateShift;
  }

private:
  static constexpr unsigned RateShift = 48;

  static Ticks askTheKernel();
  static void calibrate();

  static inline bool UsesCounter = false;
  /// Nanoseconds per tick, in fixed point.
  static inline std::atomic<uint64_t> Rate;
  /// Rate is good for intervals below this.
  static inline std::atomic<Ticks> Reach;
};

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_CLOCK_H
