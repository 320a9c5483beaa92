//===- StatisticsTest.cpp - Ratios and their intervals --------------------===//

#include "tools/profdata-heap/trial/Statistics.h"
#include "gtest/gtest.h"

using namespace heapprof::trial;

using Samples = std::vector<std::optional<uint64_t>>;

static Estimate compare(const Samples &On, const Samples &Off) {
  const std::optional<Estimate> Result = estimate(On, Off);
  EXPECT_TRUE(Result);
  return Result.value_or(Estimate());
}

static Interval boundsOf(const Estimate &E) {
  return E.Bounds.value_or(Interval());
}

TEST(Statistics, QuantilesMatchTheTables) {
  const std::pair<size_t, double> Known[] = {
      {1, 12.7062}, {2, 4.3027},  {9, 2.2622},   {10, 2.2281},     {11, 2.2010},
      {20, 2.0860}, {30, 2.0423}, {120, 1.9799}, {1000000, 1.9600}};
  for (const auto &[Degrees, Quantile] : Known)
    EXPECT_NEAR(studentT95(Degrees), Quantile, 1e-4) << Degrees;
}

TEST(Statistics, IntervalIsThatOfThePairedLogarithms) {
  // To base 2 the logarithms are 0, 1 and 2, with mean 1 and deviation 1. So
  // the bounds are 2 to the power of 1 -/+ 4.3027 / sqrt(3).
  const Estimate E = compare({100, 200, 400}, {100, 100, 100});
  EXPECT_NEAR(E.On, 200, 1e-9);
  EXPECT_NEAR(E.Off, 100, 1e-9);
  EXPECT_NEAR(E.ratio(), 2, 1e-9);
  EXPECT_NEAR(boundsOf(E).Low, 0.3575, 1e-3);
  EXPECT_NEAR(boundsOf(E).High, 11.190, 1e-3);
  EXPECT_EQ(judge(E), Verdict::NoDifference);
}

TEST(Statistics, DriftThatHitsBothSidesCancels) {
  const Estimate E = compare({90, 900, 9000}, {100, 1000, 10000});
  EXPECT_NEAR(boundsOf(E).Low, 0.9, 1e-9);
  EXPECT_NEAR(boundsOf(E).High, 0.9, 1e-9);
  EXPECT_EQ(judge(E), Verdict::Lower);
}

TEST(Statistics, SwappingTheSidesInvertsTheInterval) {
  const Samples Small = {80, 85, 78, 90};
  const Samples Large = {100, 101, 99, 104};
  const Estimate Gain = compare(Small, Large);
  const Estimate Loss = compare(Large, Small);
  EXPECT_NEAR(boundsOf(Gain).Low * boundsOf(Loss).High, 1, 1e-9);
  EXPECT_EQ(judge(Gain), Verdict::Lower);
  EXPECT_EQ(judge(Loss), Verdict::Higher);
}

TEST(Statistics, EqualSidesShowNoDifference) {
  const Samples Same = {4096, 12288, 8192, 4096, 4096, 20480, 4096};
  EXPECT_EQ(judge(compare(Same, Same)), Verdict::NoDifference);
}

TEST(Statistics, TwoPairsGiveARatioButNoInterval) {
  const Estimate E = compare({50, 50}, {100, 100});
  EXPECT_NEAR(E.ratio(), 0.5, 1e-9);
  EXPECT_FALSE(E.Bounds);
  EXPECT_EQ(judge(E), Verdict::TooFewRuns);
}

TEST(Statistics, AMissingValueGivesNoEstimate) {
  EXPECT_FALSE(estimate({}, {}));
  EXPECT_FALSE(estimate(Samples{1, std::nullopt, 1}, Samples{1, 1, 1}));
  EXPECT_FALSE(estimate(Samples{1, 1, 1}, Samples{1, 0, 1}));
}
