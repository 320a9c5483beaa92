//===- FiguresTest.cpp - Tests of the runtime's statistics ----------------===//

#include "runtime/tracking/Figures.h"

#include "gtest/gtest.h"
#include <map>
#include <vector>

using namespace heapprof;
using namespace heapprof::rt;

TEST(Histogram, BucketsArePowersOfTwo) {
  for (unsigned Bucket = 0; Bucket < histogram::NumBuckets; ++Bucket) {
    EXPECT_EQ(histogram::bucketOf(histogram::lowestIn(Bucket)), Bucket);
    EXPECT_EQ(histogram::bucketOf(histogram::highestIn(Bucket)), Bucket);
  }
  EXPECT_EQ(histogram::lowestIn(5), 16U);
}

TEST(Histogram, CountsStayExactAsItOutgrowsItsFewSmallOnes) {
  using Buckets = std::vector<std::pair<uint64_t, uint64_t>>;
  Arena Memory;
  for (const unsigned Spread : {1U, 8U, 9U, histogram::NumBuckets})
    for (const uint64_t Weight : {1UL, 511UL, 1024UL, 1UL << 40}) {
      Histogram Values = {};
      std::map<uint64_t, uint64_t> Expected;
      for (unsigned Step = 0; Step < 2100; ++Step) {
        const unsigned Bucket = Step * 5 % Spread;
        Values.add(histogram::lowestIn(Bucket), Memory, Weight);
        Expected[Bucket] += Weight;
        Histogram Copy = {};
        Copy.add(Values, Memory);
        Buckets Found;
        Copy.forEachBucket([&](raw::Bucket Each) {
          Found.emplace_back(Each.Index, Each.Count);
        });
        ASSERT_EQ(Found, Buckets(Expected.begin(), Expected.end()));
      }
      Values.clear();
      Values.forEachBucket([](raw::Bucket) { FAIL(); });
    }
  Memory.release();
}

TEST(Figures, AMillionDayLongLivesOverflowNothing) {
  constexpr uint64_t Day = uint64_t{86400} * 1000000000;
  constexpr uint64_t Million = 1000000;
  Arena Memory;
  Figures Part = {};
  Part.add({3, 7, 1, 0}, Memory);
  for (uint64_t Index = 0; Index < Million; ++Index)
    Part.add({16, 2, Day, 0}, Memory);

  Figures Sum = {};
  Sum.merge(Part, Memory);
  Sum.merge(Part, Memory);
  EXPECT_TRUE(Sum.Total.Nanoseconds == (__uint128_t{Day} * 2 * Million) + 2);
  EXPECT_EQ(Sum.Sizes[histogram::bucketOf(16)], 2 * Million);
  EXPECT_EQ(Sum.Sizes[histogram::bucketOf(3)], 2U);
  EXPECT_EQ(Sum.Total.SizeRange.range().Min, 3U);
  EXPECT_EQ(Sum.Total.AccessRange.range().Max, 7U);
  Memory.release();
}
