//===- Object.h - What is kept of a live object -----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_TRACKING_OBJECT_H
#define HEAPPROF_RUNTIME_TRACKING_OBJECT_H

#include "runtime/os/Clock.h"

#include <bit>
#include <cstdint>

namespace heapprof::rt {

/// Whether an object is a block of the heap, or was carved from an arena.
enum class Origin : bool { Heap, Pool };

struct Object {
  static constexpr unsigned AccountBits = 23;
  static constexpr unsigned CpuBits = 32 - AccountBits;
  static constexpr unsigned TimeBits = 54;

  uintptr_t Address;
  uint64_t Size;
  /// Only the low TimeBits are kept.
  os::Clock::Ticks Born;
  /// Not 0.
  uint32_t Account;
  /// Only the low CpuBits are kept.
  uint32_t Cpu;
  /// The program asked for the block's usable size, so it may use all of that.
  bool UsesSlack;

  bool operator==(const Object &) const = default;

  os::Clock::Ticks ageAt(os::Clock::Ticks Now) const {
    // The clocks of two CPUs may disagree a little.
    constexpr uint64_t Range = uint64_t{1} << TimeBits;
    const uint64_t Age = (Now - Born) % Range;
    return Age < Range - (Range >> 16) ? Age : 0;
  }

  bool wasBornOn(uint32_t OtherCpu) const {
    return (Cpu ^ OtherCpu) % (1U << CpuBits) == 0;
  }

  /// Differs between the objects that have had one address, and in practice
  /// between any two.
  uint64_t identity() const {
    return std::rotl(Address, 32) ^ (Born << (64 - TimeBits));
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_OBJECT_H
