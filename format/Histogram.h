//===- Histogram.h - Log-scale buckets --------------------------*- C++ -*-===//
//
// Sizes (bytes) and lifetimes (nanoseconds) share one bucketing in every file.
// Bucket 0 holds the value 0, and bucket B holds [2^(B-1), 2^B).
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_HISTOGRAM_H
#define HEAPPROF_FORMAT_HISTOGRAM_H

#include <cstdint>

namespace heapprof::histogram {

/// No size or lifetime reaches 2^63.
constexpr unsigned NumBuckets = 64;

constexpr unsigned bucketOf(uint64_t Value) {
  return 63 - static_cast<unsigned>(__builtin_clzll((Value << 1) | 1));
}

constexpr uint64_t lowestIn(unsigned Bucket) {
  return (uint64_t{1} << Bucket) >> 1;
}

constexpr uint64_t highestIn(unsigned Bucket) {
  return (uint64_t{1} << Bucket) - 1;
}

} // namespace heapprof::histogram

#endif // HEAPPROF_FORMAT_HISTOGRAM_H
