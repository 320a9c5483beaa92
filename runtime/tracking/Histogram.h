//===- Histogram.h - Counts sizes or lifetimes by bucket --------*- C++ -*-===//
//
// Most contexts of a large program allocate a few objects, of much the same
// size and lifetime. So a histogram has room for some small counts, and takes
// an array of all buckets only once it outgrows those. All zeros is an empty
// histogram.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_HISTOGRAM_H
#define HEAPPROF_RUNTIME_TRACKING_HISTOGRAM_H

#include "format/Histogram.h"
#include "format/RawProfile.h"
#include "runtime/support/Arena.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace heapprof::rt {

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

  /// Visits those that are not empty, in ascending order.
  template <typename Visitor> void forEachBucket(Visitor Visit) const {
    uint64_t Left = Wide ? UINT64_MAX : 0;
    for (const Narrow Each : Few)
      Left |= uint64_t{Each.Count != 0} << Each.Bucket;
    for (; Left != 0; Left &= Left - 1) {
      const unsigned Bucket = std::countr_zero(Left);
      if (const uint64_t Count = (*this)[Bucket])
        Visit(raw::Bucket{Bucket, Count});
    }
  }

  uint64_t operator[](unsigned Bucket) const {
    uint64_t Count = Wide ? Wide[Bucket] : 0;
    for (const Narrow Each : Few)
      Count += Each.Bucket == Bucket ? Each.Count : 0;
    return Count;
  }

  /// Whether it has memory outside itself.
  bool isWide() const { return Wide != nullptr; }

  void clear() {
    std::ranges::fill(Few, Narrow{});
    if (Wide)
      std::fill_n(Wide, histogram::NumBuckets, 0);
  }

private:
  static constexpr unsigned BucketBits = 6;
  static constexpr unsigned CountBits = 16 - BucketBits;
  static_assert(histogram::NumBuckets == 1U << BucketBits);

  struct Narrow {
    uint16_t Bucket : BucketBits;
    /// 0 if this is unused, as all later ones then are.
    uint16_t Count : CountBits;
  };

  [[gnu::noinline]] void addToBucket(unsigned Bucket, uint64_t Count,
                                     Arena &Memory) {
    for (Narrow &Each : Few) {
      if (Each.Count != 0 && Each.Bucket != Bucket)
        continue;
      if (Count >= (1U << CountBits) - Each.Count)
        break;
      Each.Bucket = Bucket;
      Each.Count += Count;
      return;
    }
    if (!Wide)
      Wide = Memory.allocate<uint64_t>(histogram::NumBuckets);
    Wide[Bucket] += Count;
  }

  /// A bucket's count is the sum of what these two have for it.
  uint64_t *Wide;
  Narrow Few[8];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_HISTOGRAM_H
