//===- FindingsTest.cpp - Findings in made-up profiles --------------------===//

#include "tools/profdata-heap/findings/Findings.h"
#include "test/unit/profile/TestProfiles.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

namespace {

class FindingsTest : public ProfileTest {
protected:
  /// "kind:line" for each finding, in order.
  std::string summarize(Profile P) {
    const View V = cantFail(View::create(std::move(P)));
    Found = findProblems(V);
    SmallVector<std::string> Parts;
    for (const Finding &F : Found)
      Parts.push_back(
          F.Kind.str() + ":" +
          std::to_string(V.profile().frame(V.profile().Nodes[F.Site]).Line));
    return join(Parts, " ");
  }
  std::string summarize() { return summarize(load(save(Raw))); }

  void leak(ArrayRef<uint64_t> Stack, uint64_t Size) {
    raw::Context &C = Raw.add(Stack, 1, Size);
    C.LeakedObjects = 1;
    C.LeakedBytes = Size;
  }

  /// Adds short-lived objects that are used, and that overlap.
  raw::Context &churn(ArrayRef<uint64_t> Stack, uint64_t Count) {
    raw::Context &C = Raw.add(Stack, Count, 8);
    C.Accesses = Count;
    C.Overlaps = Count - 1;
    return C;
  }

  RawWriter Raw{1};
  std::vector<Finding> Found;
};

TEST_F(FindingsTest, KindsAreRankedByTheirShares) {
  Raw.Run.PeakBytes = 1000;
  leak({0x10}, 10);
  churn({0x20}, 3000);
  leak({0x30}, 500);
  churn({0x40}, 7000).Overlaps = 0;
  EXPECT_EQ(summarize(), "never-overlapping:4 leak:3 churn:2 leak:1");
}

TEST_F(FindingsTest, ContextsOfASiteAreJoined) {
  leak({0x10, 0x20}, 10);
  leak({0x10, 0x30}, 30);
  ASSERT_EQ(summarize(), "leak:1");
  EXPECT_EQ(Found[0].Title, "40 B is never freed");
  EXPECT_EQ(Found[0].Contexts.size(), 2U);
  EXPECT_TRUE(
      contains(Found[0].Evidence, "75% of it comes through f3 (app.c:3)"));
}

TEST_F(FindingsTest, SmallestLeaksShareAFinding) {
  for (uint64_t Line = 1; Line <= 23; ++Line)
    leak({Line << 4}, Line);
  summarize();
  ASSERT_EQ(Found.size(), 21U);
  EXPECT_EQ(Found.back().Title, "6 B is never freed at 3 other sites");
}

TEST_F(FindingsTest, LiveObjectsOfARunningProgramAreNoLeaks) {
  leak({0x10}, 10);
  Raw.Run.Flags = raw::Run::CountsAccesses;
  EXPECT_EQ(summarize(), "");
}

TEST_F(FindingsTest, OverlapMustBeExcluded) {
  raw::Context &C = churn({0x10}, 1000);
  C.Overlaps = 0;
  C.Flags = raw::Context::ManyThreads;
  EXPECT_EQ(summarize(), "churn:1");
}

TEST_F(FindingsTest, SamplesProveNoAbsence) {
  churn({0x10}, 1000).Overlaps = 0;
  Raw.add({0x20}, 1, 1 << 20);
  Profile P = load(save(Raw));
  EXPECT_EQ(summarize(P), "never-overlapping:1 unused:2");
  P.Runs[0].Estimated = true;
  ASSERT_EQ(summarize(P), "churn:1");
  EXPECT_TRUE(contains(Found[0].Evidence, "estimated"));
}

TEST_F(FindingsTest, UnmeasuredFiguresAreNotZero) {
  Raw.add({0x10}, 1000, 8);
  Raw.add({0x20}, 1, 1 << 20);
  Profile P = load(save(Raw));
  for (Context &C : P.Contexts) {
    C.Stats.Accesses.reset();
    C.Stats.Unmeasured = Measure::Overlaps | Measure::Lifetimes;
  }
  EXPECT_EQ(summarize(P), "");
}

TEST_F(FindingsTest, CleanRunsDoNotAddUpToAFinding) {
  Raw.add({0x10}, 600, 8);
  const std::string First = save(Raw);
  Raw.Run.Id[0] = 2;
  EXPECT_EQ(summarize(load({First, save(Raw)})), "");
}

TEST_F(FindingsTest, RareAllocationsOfALongRunAreNoChurn) {
  Raw.add({0x10}, 5000, 8);
  Raw.Run.DurationNs = 3'600'000'000'000;
  EXPECT_EQ(summarize(), "");
}

TEST_F(FindingsTest, ChurnMustShowBesideTheOtherWork) {
  churn({0x10}, 5000).Accesses = 99'000'000;
  EXPECT_EQ(summarize(), "churn:1");
  Raw.Contexts.back().Accesses = 101'000'000;
  EXPECT_EQ(summarize(), "");
}

TEST_F(FindingsTest, AFewDoublingsAreTheRepair) {
  raw::Context &C = Raw.add({0x10}, 100, 1 << 20);
  C.Accesses = 1000;
  C.Growths = 90;
  C.GrownFromBytes = C.Bytes / 2;
  EXPECT_EQ(summarize(), "");
  C.GrownFromBytes = C.Bytes / 10 * 9;
  EXPECT_EQ(summarize(), "growth:1");
}

TEST_F(FindingsTest, OutgrownBlocksAreNoChurn) {
  Symbols.Special[1] = {call("growString", "app.c", 99)};
  churn({1, 0x10}, 2000);
  raw::Context &C = churn({1, 0x20}, 2000);
  C.Growths = 2000;
  C.GrownFromBytes = C.Bytes / 2;
  EXPECT_EQ(summarize(), "growth:2");
}

TEST_F(FindingsTest, SmallCallersOfAWrapperShareAFinding) {
  Symbols.Special[1] = {call("copyString", "app.c", 99)};
  churn({1, 0x10}, 5000);
  churn({1, 0x20}, 400);
  churn({1, 0x30}, 600);
  ASSERT_EQ(summarize(), "churn:1 churn:3");
  EXPECT_TRUE(contains(Found[1].Title, "1,000 short-lived"));
  EXPECT_TRUE(contains(Found[1].Title, "from 2 lines"));
  EXPECT_TRUE(contains(Found[1].Evidence,
                       "by way of copyString (app.c:99). "
                       "This line has 60%, f2 (app.c:2) 40%"));
}

TEST_F(FindingsTest, PartsOfAStructureShareAFinding) {
  churn({0x10, 0x90}, 2000);
  churn({0x20, 0x11, 0x90}, 2000);
  churn({0x30, 0x11, 0x90}, 3000);
  churn({0x40, 0x90}, 2000);
  ASSERT_EQ(summarize(), "churn:1 churn:3 churn:4");
  EXPECT_TRUE(contains(Found[0].Title, "4,000 short-lived"));
}

} // namespace
