//===- PackedFigures.h - Figures that no longer change ----------*- C++ -*-===//
//
// Most figures of most contexts are small numbers or zero. Packed as in a raw
// file, they take about a fifth of the memory.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H
#define HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H

#include "format/Packing.h"
#include "runtime/tracking/Figures.h"

#include <cstdint>
#include <span>

namespace heapprof::rt {

/// Is followed by the buckets of the sizes and of the lifetimes, each a byte
/// for its index and a number, and then by the scalars.
class PackedFigures {
public:
  /// \p From must have no Error.
  static const PackedFigures &of(const Figures &From, Arena &Memory);

  void addTo(Figures &Sum, Arena &Memory) const;

  Figures::Scalars total() const;

  /// Visits those of the sizes, and then those of the lifetimes.
  template <typename Visitor> void forEachBucket(Visitor Visit) const {
    for (std::span Left = bytes().first(BucketBytes); !Left.empty();) {
      const uint8_t Index = Left.front();
      Left = Left.subspan(1);
      Visit(raw::Bucket{Index, raw::packing::takeNumber(Left).value_or(0)});
    }
  }

  uint8_t NumSizeBuckets;
  uint8_t NumLifetimeBuckets;

private:
  std::span<const uint8_t> bytes() const {
    return {reinterpret_cast<const uint8_t *>(this + 1), Bytes};
  }

  uint16_t BucketBytes;
  uint16_t Bytes;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H
