//===- ThinnedSeriesTest.cpp - Samples of a run of any length -------------===//

#include "runtime/support/ThinnedSeries.h"

#include <gtest/gtest.h>

namespace heapprof::rt {
namespace {

TEST(ThinnedSeriesTest, KeepsTheLastMinuteOfADay) {
  constexpr uint64_t Day = 86400;
  ThinnedSeries<uint64_t> Series;
  for (uint64_t Second = 0; Second <= Day; ++Second)
    Series.append(Second) = Second;

  const auto Samples = Series.samples();
  ASSERT_EQ(Samples.size(), 128U);
  EXPECT_EQ(Samples.front().Time, 0U);
  EXPECT_EQ(Samples.back().Time, Day);
  for (size_t Index = 1; Index < Samples.size(); ++Index) {
    const uint64_t Earlier = Samples[Index - 1].Time;
    const uint64_t Gap = Samples[Index].Time - Earlier;
    EXPECT_EQ(*Samples[Index].Value, Samples[Index].Time);
    EXPECT_LE(Gap, 1 + ((Day - Earlier) / 6));
    EXPECT_LE(Gap, Day / 20);
  }
}

} // namespace
} // namespace heapprof::rt
