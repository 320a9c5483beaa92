//===- FiguresTest.cpp - Tests of the runtime's statistics ----------------===//

#include "runtime/tracking/Figures.h"

#include "gtest/gtest.h"

using namespace heapprof;
using namespace heapprof::rt;

TEST(Histogram, BucketsArePowersOfTwo) {
  for (unsigned Bucket = 0; Bucket < histogram::NumBuckets; ++Bucket) {
    EXPECT_EQ(histogram::bucketOf(histogram::lowestIn(Bucket)), Bucket);
    EXPECT_EQ(histogram::bucketOf(histogram::highestIn(Bucket)), Bucket);
  }
  EXPECT_EQ(histogram::lowestIn(5), 16U);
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
