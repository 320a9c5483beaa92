//===- MomentsTest.cpp - The live bytes of contexts over time -------------===//

#include "profile/model/Moments.h"
#include <gtest/gtest.h>

#include <cmath>

using namespace heapprof;

/// \p Curve gives the live megabytes at each part of a run, from 0 to 1.
static uint64_t growthOf(double (*Curve)(double)) {
  constexpr uint64_t Steps = 128;
  std::vector<Moment> Moments = {{}};
  Figures F;
  for (uint64_t Step = 1; Step <= Steps; ++Step) {
    const auto Bytes =
        static_cast<uint64_t>(1e6 * Curve(static_cast<double>(Step) / Steps));
    Moments.push_back({Step * 1'000'000'000, Bytes, 0});
    F.History.push_back({Moments.back().TimeNs, Bytes});
  }
  return findSteadyGrowth(F, Moments);
}

TEST(MomentsTest, SteadyGrowthIsFound) {
  EXPECT_EQ(growthOf([](double T) { return 8 * T; }), 4'000'000U);
  // After a warm-up, and under garbage that comes and goes.
  EXPECT_EQ(
      growthOf([](double T) { return std::min(900 * T, 90.0) + (8 * T); }),
      4'000'000U);
  EXPECT_NE(growthOf([](double T) { return (8 * T) + std::fmod(100 * T, 3); }),
            0U);
}

TEST(MomentsTest, OtherCurvesAreNot) {
  EXPECT_EQ(growthOf([](double) { return 5.0; }), 0U);
  EXPECT_EQ(growthOf([](double T) { return std::min(T, 0.8); }), 0U);
  EXPECT_EQ(growthOf([](double T) { return 1 - std::exp(-3 * T); }), 0U);
  EXPECT_EQ(growthOf([](double T) { return T < 0.9 ? 1.0 : 9.0; }), 0U);
  EXPECT_EQ(growthOf([](double T) { return T < 1 ? T : 0; }), 0U);
  EXPECT_EQ(growthOf([](double T) { return std::fmod(10 * T, 1); }), 0U);
}

TEST(MomentsTest, GrowthIsNeverOverstated) {
  const Moment From = {
      .TimeNs = 1, .Bytes = 1000, .Cutoff = 30, .Unlisted = 35};
  const Moment To = {.TimeNs = 2, .Bytes = 1000, .Cutoff = 0};
  Figures F;
  F.History = {{2, 100}};
  EXPECT_EQ(growthBetween(F, From, To), 70U);
  F.History = {{1, 60}, {2, 100}};
  EXPECT_EQ(growthBetween(F, From, To), 40U);
  // Other stacks of the context may have been among the unlisted ones.
  F.NumStacks = 2;
  EXPECT_EQ(growthBetween(F, From, To), 10U);
  F.NumStacks = 9;
  EXPECT_EQ(growthBetween(F, From, To), 5U);
  F.History = {{1, 60}};
  EXPECT_EQ(growthBetween(F, From, To), 0U);
}

TEST(MomentsTest, OnlyALongRunHasATeardown) {
  const auto Kept = [](uint64_t Unit, uint64_t LastBytes) {
    const std::vector<Moment> All = {
        {}, {90 * Unit, 90}, {98 * Unit, 98}, {100 * Unit, LastBytes}};
    return dropTeardown(All).size();
  };
  EXPECT_EQ(Kept(10'000'000, 1), 3U);
  EXPECT_EQ(Kept(10'000'000, 60), 4U);
  EXPECT_EQ(Kept(1'000'000, 1), 4U);
}
