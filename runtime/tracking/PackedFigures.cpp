//===- PackedFigures.cpp - Figures that no longer change ------------------===//

#include "runtime/tracking/PackedFigures.h"

#include "runtime/support/Assert.h"

#include <array>
#include <bit>

namespace heapprof::rt {

using namespace raw::packing;

static constexpr size_t NumWords = sizeof(Figures::Scalars) / sizeof(uint64_t);
using Words = std::array<uint64_t, NumWords>;

const PackedFigures &PackedFigures::of(const Figures &From, Arena &Memory) {
  HEAPPROF_ASSERT(!From.Error);
  char Buffer[(2 * maxPackedSize(1) * histogram::NumBuckets) +
              maxPackedSize(NumWords)];
  char *End = Buffer;
  const auto PutBuckets = [&](const Histogram &Values) {
    uint8_t Count = 0;
    Values.forEachBucket([&](raw::Bucket Each) {
      *End = static_cast<char>(Each.Index);
      End = putNumber(Each.Count, End + 1);
      ++Count;
    });
    return Count;
  };

  PackedFigures Header;
  Header.NumSizeBuckets = PutBuckets(From.Sizes);
  Header.NumLifetimeBuckets = PutBuckets(From.Lifetimes);
  Header.BucketBytes = End - Buffer;
  End = pack(std::bit_cast<Words>(From.Total), Words().data(), End);
  Header.Bytes = End - Buffer;

  char *const Place = Memory.allocate<char>(sizeof Header + Header.Bytes);
  std::copy(Buffer, End, Place + sizeof Header);
  return *reinterpret_cast<PackedFigures *>(Place) = Header;
}

Figures::Scalars PackedFigures::total() const {
  std::span In = bytes().subspan(BucketBytes);
  Words Unpacked = {};
  unpack(In, Unpacked);
  return std::bit_cast<Figures::Scalars>(Unpacked);
}

void PackedFigures::addTo(Figures &Sum, Arena &Memory) const {
  Sum.Total.add(total());
  unsigned Seen = 0;
  forEachBucket([&](raw::Bucket Each) {
    (Seen++ < NumSizeBuckets ? Sum.Sizes : Sum.Lifetimes).add(Each, Memory);
  });
}

} // namespace heapprof::rt
