//===- ClassifyTest.cpp - The classes' boundaries -------------------------===//

#include "profile/model/Classify.h"
#include "test/unit/profile/TestProfiles.h"

using namespace heapprof;
using namespace heapprof::test;

/// 1,000 bytes with that many accesses.
static Figures accessed(uint64_t Accesses) {
  Figures F;
  F.Allocations = 1;
  F.Bytes = 1000;
  F.Accesses = {Accesses, {}};
  return F;
}

/// Two objects that lived that long in all, in a run of 1,000 ns.
static Figures lived(uint64_t TotalNs) {
  Figures F;
  F.Allocations = 2;
  F.TotalLifetimeNs = TotalNs;
  F.TotalRunNs = 2000;
  return F;
}

static Classifier withMean(uint64_t Accesses, Thresholds Limits = {}) {
  Profile P;
  P.Contexts.push_back({.Stats = accessed(Accesses)});
  P.ClassThresholds = Limits;
  return Classifier(P);
}

namespace {

TEST(Classify, HotNeedsTheMeanAndOneAccessPerByte) {
  EXPECT_EQ(withMean(7000).hotness(accessed(7000)), Hotness::Hot);
  EXPECT_EQ(withMean(7000).hotness(accessed(6999)), Hotness::Warm);
  EXPECT_EQ(withMean(100).hotness(accessed(1000)), Hotness::Hot);
  EXPECT_EQ(withMean(100).hotness(accessed(999)), Hotness::Warm);
}

TEST(Classify, ColdIsFarBelowTheMeanOrBelowItAndSparse) {
  EXPECT_EQ(withMean(500000).hotness(accessed(5000)), Hotness::Cold);
  EXPECT_EQ(withMean(500000).hotness(accessed(5001)), Hotness::Warm);
  EXPECT_EQ(withMean(8000).hotness(accessed(1000)), Hotness::Cold);
  EXPECT_EQ(withMean(8000).hotness(accessed(1001)), Hotness::Warm);
  EXPECT_EQ(withMean(500).hotness(accessed(250)), Hotness::Cold);
  EXPECT_EQ(withMean(500).hotness(accessed(251)), Hotness::Warm);
}

TEST(Classify, NoEvidenceIsUnknownNotCold) {
  Figures Uncounted = accessed(5);
  Uncounted.Accesses.reset();
  Figures Inherited;
  Inherited.Accesses = {5, {}};
  for (const Figures &F : {accessed(0), Uncounted, Inherited})
    EXPECT_EQ(withMean(1000).hotness(F), Hotness::Unknown);
  EXPECT_EQ(withMean(1000).longevity(Inherited), Longevity::Unknown);
}

TEST(Classify, UncountedBytesDoNotDiluteTheMean) {
  Profile P;
  P.Contexts.assign(2, {.Stats = accessed(3000)});
  P.Contexts[1].Stats.Accesses.reset();
  EXPECT_EQ(Classifier(P).meanDensity(), 3);
}

TEST(Classify, LongevityIsAShareOfTheRun) {
  Classifier Classes = withMean(0);
  EXPECT_EQ(Classes.longevity(lived(200)), Longevity::Short);
  EXPECT_EQ(Classes.longevity(lived(201)), Longevity::Medium);
  EXPECT_EQ(Classes.longevity(lived(799)), Longevity::Medium);
  EXPECT_EQ(Classes.longevity(lived(800)), Longevity::Long);
}

TEST(Classify, WhatWasNeverFreedIsNotShortLived) {
  Figures Late = lived(20);
  Late.LeakedObjects = Late.Allocations;
  EXPECT_EQ(withMean(0).longevity(Late), Longevity::Medium);
  EXPECT_EQ(withMean(0).longevityReason(Late),
            "mean lifetime 10 ns, 1% of the run, but never freed");
}

TEST(Classify, FollowsTheProfilesThresholds) {
  Classifier Classes = withMean(4000, {.HotPercent = 50, .ShortPercent = 30});
  EXPECT_EQ(Classes.hotness(accessed(2000)), Hotness::Hot);
  EXPECT_EQ(Classes.longevity(lived(600)), Longevity::Short);
}

TEST(Classify, ReasonsGiveTheDecidingFigures) {
  EXPECT_EQ(withMean(2000).hotnessReason(accessed(7000)),
            "7 accesses per byte, 3.5 times the mean");
  EXPECT_EQ(withMean(2000).hotnessReason(accessed(50)),
            "0.05 accesses per byte, 2.5% of the mean");
  EXPECT_EQ(withMean(100).hotnessReason(accessed(200)),
            "0.2 accesses per byte, 2 times the mean, but under 1 per byte");
  EXPECT_EQ(withMean(0).longevityReason(lived(501)),
            "mean lifetime 250 ns, 25% of the run");
}

using ClassifyMerged = ProfileTest;

TEST_F(ClassifyMerged, LifetimesAreMeasuredAgainstTheirOwnRuns) {
  RawWriter Brief(1);
  Brief.add({0x10}, 1, 8).LifetimeNsLow = 900;
  RawWriter Lengthy(2);
  Lengthy.Run.DurationNs = 1000000;
  Lengthy.add({0x20}, 1, 8).LifetimeNsLow = 900;
  Profile P = load({save(Brief), save(Lengthy)});
  EXPECT_EQ(Classifier(P).longevity(P.Contexts.at(0).Stats), Longevity::Long);
  EXPECT_EQ(Classifier(P).longevity(P.Contexts.at(1).Stats), Longevity::Short);
}

} // namespace
