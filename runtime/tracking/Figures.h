//===- Figures.h - Statistics of a set of objects ---------------*- C++ -*-===//
//
// All zeros is the empty set.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_FIGURES_H
#define HEAPPROF_RUNTIME_TRACKING_FIGURES_H

#include "format/Histogram.h"
#include "format/RawProfile.h"
#include "runtime/support/Arena.h"

#include <algorithm>
#include <cstdint>

namespace heapprof::rt {

class Extremes {
public:
  void add(uint64_t Value) {
    if (~Value > NotMin) [[unlikely]]
      NotMin = ~Value;
    if (Value > Max) [[unlikely]]
      Max = Value;
  }

  void add(const Extremes &Other) {
    NotMin = std::max(NotMin, Other.NotMin);
    Max = std::max(Max, Other.Max);
  }

  raw::Range range() const { return {std::min(~NotMin, Max), Max}; }

private:
  uint64_t NotMin;
  uint64_t Max;
};

/// Takes a byte per bucket until one of them overflows, since most contexts of
/// a large program allocate little.
class Histogram {
public:
  void add(uint64_t Value, Arena &Memory, uint64_t Count = 1) {
    const unsigned Bucket = histogram::bucketOf(Value);
    if (Wide)
      Wide[Bucket] += Count;
    else
      addToBucket(Bucket, Count, Memory);
  }

  void add(const Histogram &Other, Arena &Memory) {
    Other.forEachBucket(
        [&](raw::Bucket Each) { addToBucket(Each.Index, Each.Count, Memory); });
  }

  /// Visits those that are not empty. Most are, so it looks at eight at a time.
  template <typename Visitor> void forEachBucket(Visitor Visit) const {
    for (unsigned First = 0; First < histogram::NumBuckets; First += 8) {
      uint64_t Eight;
      __builtin_memcpy(&Eight, Narrow + First, sizeof Eight);
      for (unsigned Bucket = First; (Wide || Eight != 0) && Bucket < First + 8;
           ++Bucket, Eight >>= 8)
        if (const uint64_t Count = (*this)[Bucket])
          Visit(raw::Bucket{Bucket, Count});
    }
  }

  uint64_t operator[](unsigned Bucket) const {
    return Narrow[Bucket] + (Wide ? Wide[Bucket] : 0);
  }

  void clear() {
    std::fill_n(Narrow, histogram::NumBuckets, 0);
    if (Wide)
      std::fill_n(Wide, histogram::NumBuckets, 0);
  }

private:
  [[gnu::noinline]] void addToBucket(unsigned Bucket, uint64_t Count,
                                     Arena &Memory) {
    if (Narrow[Bucket] + Count <= UINT8_MAX) {
      Narrow[Bucket] += Count;
      return;
    }
    if (!Wide)
      Wide = Memory.allocate<uint64_t>(histogram::NumBuckets);
    Wide[Bucket] += Count;
  }

  uint64_t *Wide;
  uint8_t Narrow[histogram::NumBuckets];
};

/// One object's life, up to its end or to a dump.
struct Life {
  uint64_t Size;
  uint64_t Accesses;
  uint64_t Nanoseconds;
  /// The clock's reading at that end.
  uint64_t End;
  /// How many objects it stands for; see Sampler.h.
  uint64_t Weight = 1;
};

struct Figures {
  struct Scalars {
    __uint128_t Nanoseconds;
    __uint128_t Ends;
    uint64_t Objects;
    uint64_t Bytes;
    uint64_t Accesses;
    Extremes SizeRange;
    Extremes AccessRange;
    Extremes LifetimeRange;
#define HEAPPROF_COUNTER(Field, ...) uint64_t Field;
#include "format/Metrics.def"
  };

  Scalars Total;
  Histogram Sizes;
  Histogram Lifetimes;

  [[gnu::always_inline]] void add(Life Object, Arena &Memory) {
    Total.Nanoseconds += __uint128_t{Object.Nanoseconds} * Object.Weight;
    Total.Ends += __uint128_t{Object.End} * Object.Weight;
    Total.Bytes += Object.Size * Object.Weight;
    Total.Accesses += Object.Accesses * Object.Weight;
    Total.SizeRange.add(Object.Size);
    Total.AccessRange.add(Object.Accesses);
    Total.LifetimeRange.add(Object.Nanoseconds);
    Sizes.add(Object.Size, Memory, Object.Weight);
    Lifetimes.add(Object.Nanoseconds, Memory, Object.Weight);
    Total.Objects += Object.Weight;
  }

  void merge(const Figures &Other, Arena &Memory) {
    Total.Nanoseconds += Other.Total.Nanoseconds;
    Total.Ends += Other.Total.Ends;
    Total.Objects += Other.Total.Objects;
    Total.Bytes += Other.Total.Bytes;
    Total.Accesses += Other.Total.Accesses;
#define HEAPPROF_COUNTER(Field, ...) Total.Field += Other.Total.Field;
#include "format/Metrics.def"
    Total.SizeRange.add(Other.Total.SizeRange);
    Total.AccessRange.add(Other.Total.AccessRange);
    Total.LifetimeRange.add(Other.Total.LifetimeRange);
    Sizes.add(Other.Sizes, Memory);
    Lifetimes.add(Other.Lifetimes, Memory);
  }

  void clear() {
    Total = {};
    Sizes.clear();
    Lifetimes.clear();
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_FIGURES_H
