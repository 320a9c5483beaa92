//===- PlacementsTest.cpp - What is placed together, and what apart -------===//

#include "profile/plan/Placements.h"

#include <gtest/gtest.h>

namespace heapprof::hints {

constexpr uint64_t RunNs = 1000;
constexpr uint64_t Count = 1000;
constexpr uint64_t Size = 32;

/// Objects that each live from \p BornNs to \p DiesNs.
static Figures objects(uint64_t AccessesPerByte, uint64_t BornNs = 0,
                       uint64_t DiesNs = RunNs) {
  Figures F;
  F.Allocations = Count;
  F.Bytes = Count * Size;
  F.Size = {Size, Size};
  F.Accesses = {AccessesPerByte * F.Bytes, {}};
  F.TotalLifetimeNs = UInt128{Count} * (DiesNs - BornNs);
  F.TotalRunNs = UInt128{Count} * RunNs;
  F.RunLeft = Count * (RunNs - DiesNs);
  return F;
}

static std::vector<Placement> place(std::initializer_list<Figures> Contexts) {
  Profile P;
  for (const Figures &F : Contexts)
    P.Contexts.push_back({.Stats = F});
  const Placer Places(P);
  std::vector<Placement> Result;
  for (const Figures &F : Contexts)
    Result.push_back(Places.placementFor(F));
  return Result;
}

namespace {

TEST(Placements, TheNodesOfAListStayTogetherOnBothSidesOfTheMean) {
  const auto Where = place({objects(90), objects(100), objects(130)});
  EXPECT_EQ(Where[0], Where[1]);
  EXPECT_EQ(Where[1], Where[2]);
}

TEST(Placements, HotNodesStayTogetherAndLeaveTheColdOnes) {
  const auto Where = place({objects(900), objects(1000), objects(1300),
                            objects(1), objects(1), objects(1)});
  EXPECT_EQ(Where[0].heat(), Heat::Hot);
  EXPECT_EQ(Where[0], Where[1]);
  EXPECT_EQ(Where[1], Where[2]);
  EXPECT_EQ(Where[3].heat(), Heat::Cold);
}

TEST(Placements, AWideGapPartsHotData) {
  const Figures Cold = objects(1);
  const auto Where =
      place({objects(3000), objects(1000), Cold, Cold, Cold, Cold});
  EXPECT_EQ(Where[0].heat(), Heat::Hot);
  EXPECT_EQ(Where[1].heat(), Heat::Hot);
  EXPECT_NE(Where[0], Where[1]);
}

TEST(Placements, ASmoothSpreadOfDensitiesStillHasAHotTier) {
  const auto Where = place({objects(620), objects(340), objects(180),
                            objects(100), objects(56), objects(30)});
  EXPECT_EQ(Where.front().heat(), Heat::Hot);
  EXPECT_NE(Where.back().heat(), Heat::Hot);
}

TEST(Placements, CacheEntriesDoNotMixWithWhatStaysUntilTheShutdown) {
  Figures NeverFreed = objects(10);
  NeverFreed.LeakedObjects = Count;
  const auto Where =
      place({NeverFreed, objects(10, 0, 950), objects(10, 0, 700)});
  EXPECT_EQ(Where[0], Where[1]);
  EXPECT_NE(Where[0], Where[2]);
  EXPECT_EQ(Where[2].lifetime(), Lifetime::Long);
}

TEST(Placements, WithoutTimesOfDeathALongLifeLasts) {
  Figures Old = objects(10, 0, 700);
  Old.Unmeasured = Measure::Deaths;
  const auto Where = place({objects(10), Old});
  EXPECT_EQ(Where[0], Where[1]);
}

} // namespace
} // namespace heapprof::hints
