//===- Simd.h - Vector operations in SSE2 -----------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_SIMD_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_SIMD_H

#include <cstddef>
#include <cstdint>
#include <emmintrin.h>

namespace heapprof::rt::arch {

using Vector [[gnu::vector_size(16)]] = uint16_t;
using Sums [[gnu::vector_size(16)]] = uint32_t;

// These may lie at any address, and in any array.
using VectorInMemory [[gnu::aligned(1), gnu::may_alias]] = Vector;
using SumsInMemory [[gnu::aligned(1), gnu::may_alias]] = Sums;

constexpr size_t VectorSize = sizeof(Vector) / sizeof(uint16_t);

/// All ones in each lane that is 0.
inline Vector zeroLanes(Vector Lanes) {
  return Vector(_mm_cmpeq_epi16(__m128i(Lanes), __m128i{}));
}

inline bool isZero(Vector Lanes) {
  return _mm_movemask_epi8(__m128i(zeroLanes(Lanes))) == 0xffff;
}

/// Whether all 16 bytes have their top bit set.
inline bool allHaveTopBit(Vector Lanes) {
  return _mm_movemask_epi8(__m128i(Lanes)) == 0xffff;
}

/// The first or the second four lanes, as a word.
inline uint64_t halfOf(Vector Lanes, unsigned Which) {
  return __m128i(Lanes)[Which];
}

/// Takes the lanes to be signed.
inline Sums sumPairs(Vector Lanes) {
  return Sums(_mm_madd_epi16(__m128i(Lanes), _mm_set1_epi16(1)));
}

inline uint32_t total(Sums Lanes) {
  Lanes += Sums(_mm_shuffle_epi32(__m128i(Lanes), 0x4e));
  Lanes += Sums(_mm_shuffle_epi32(__m128i(Lanes), 0xb1));
  return Lanes[0];
}

/// Adds each lane to one of VectorSize wider numbers.
inline void addTo(uint32_t *First, Vector Lanes) {
  *reinterpret_cast<SumsInMemory *>(First) +=
      Sums(_mm_unpacklo_epi16(__m128i(Lanes), __m128i{}));
  *reinterpret_cast<SumsInMemory *>(First + (VectorSize / 2)) +=
      Sums(_mm_unpackhi_epi16(__m128i(Lanes), __m128i{}));
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_SIMD_H
