//===- Vector.h - Vector operations for any port ----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_VECTOR_H
#define HEAPPROF_RUNTIME_ARCH_VECTOR_H

#include "runtime/arch/Arch.h"

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt::arch {

// NOLINTNEXTLINE(readability-non-const-parameter): the result is written.
inline VectorInMemory &vectorAt(uint16_t *First) {
  return *reinterpret_cast<VectorInMemory *>(First);
}
inline Vector vectorAt(const uint16_t *First) {
  return *reinterpret_cast<const VectorInMemory *>(First);
}

/// All ones in the lanes below \p Count, which is from -8 to 16.
inline Vector firstLanes(std::integral auto Count) {
  static constexpr auto Masks = [] {
    std::array<uint16_t, 4 * VectorSize> Result = {};
    std::fill_n(Result.begin(), 2 * VectorSize, UINT16_MAX);
    return Result;
  }();
  return vectorAt(&Masks[2 * VectorSize] - Count);
}

/// Sets from 1 to 8 numbers by overlapping stores, and writes no others.
inline void fillLanes(uint16_t *First, size_t Count, uint16_t Value) {
  constexpr size_t Half = VectorSize / 2;
  if (Count < Half) {
    First[0] = First[Count / 2] = First[Count - 1] = Value;
    return;
  }
  const uint64_t Four = Value * 0x0001000100010001U;
  __builtin_memcpy(First, &Four, sizeof Four);
  __builtin_memcpy(First + Count - Half, &Four, sizeof Four);
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_VECTOR_H
