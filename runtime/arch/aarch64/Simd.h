//===- Simd.h - Vector operations in NEON -----------------------*- C++ -*-===//
//
// See x86_64/Simd.h for the contracts.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_AARCH64_SIMD_H
#define HEAPPROF_RUNTIME_ARCH_AARCH64_SIMD_H

#include <arm_neon.h>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt::arch {

using Vector [[gnu::vector_size(16)]] = uint16_t;
using Sums [[gnu::vector_size(16)]] = uint32_t;

using VectorInMemory [[gnu::aligned(1), gnu::may_alias]] = Vector;
using SumsInMemory [[gnu::aligned(1), gnu::may_alias]] = Sums;

constexpr size_t VectorSize = sizeof(Vector) / sizeof(uint16_t);

inline Vector zeroLanes(Vector Lanes) { return Vector(Lanes == 0); }

inline bool isZero(Vector Lanes) { return vmaxvq_u32(uint32x4_t(Lanes)) == 0; }

inline bool allHaveTopBit(Vector Lanes) {
  return vminvq_u8(uint8x16_t(Lanes)) >= 0x80;
}

inline uint64_t halfOf(Vector Lanes, unsigned Which) {
  return uint64x2_t(Lanes)[Which];
}

inline Sums sumPairs(Vector Lanes) {
  return Sums(vpaddlq_s16(int16x8_t(Lanes)));
}

inline uint32_t total(Sums Lanes) { return vaddvq_u32(uint32x4_t(Lanes)); }

inline void addTo(uint32_t *First, Vector Lanes) {
  *reinterpret_cast<SumsInMemory *>(First) +=
      Sums(vmovl_u16(vget_low_u16(uint16x8_t(Lanes))));
  *reinterpret_cast<SumsInMemory *>(First + (VectorSize / 2)) +=
      Sums(vmovl_high_u16(uint16x8_t(Lanes)));
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_AARCH64_SIMD_H
