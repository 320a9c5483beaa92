//===- Numbers.h - Wide, optional and checked numbers -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_NUMBERS_H
#define HEAPPROF_PROFILE_MODEL_NUMBERS_H

#include <cstdint>
#include <optional>

namespace heapprof {

using UInt128 = __uint128_t;

constexpr UInt128 makeUInt128(uint64_t High, uint64_t Low) {
  return (UInt128{High} << 64) | Low;
}

template <typename T> std::optional<T> valueIf(bool Known, T Value) {
  return Known ? std::optional(Value) : std::nullopt;
}

/// Adds \p Value to \p Sum. Returns false if that overflows.
template <typename T> bool addTo(T &Sum, T Value) {
  return !__builtin_add_overflow(Sum, Value, &Sum);
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_NUMBERS_H
