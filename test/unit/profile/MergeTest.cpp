//===- MergeTest.cpp - What merging means ---------------------------------===//

#include "profile/io/MergedFile.h"
#include "profile/model/ProfileBuilder.h"
#include "test/unit/profile/TestProfiles.h"

using namespace heapprof;
using namespace heapprof::test;

namespace {

class Merge : public ProfileTest {
protected:
  /// The figures of the one context that \p Runs merge to.
  Figures only(llvm::ArrayRef<RawWriter> Runs) {
    std::vector<std::string> Paths;
    for (const RawWriter &Raw : Runs)
      Paths.push_back(save(Raw));
    Profile P = load(Paths);
    EXPECT_EQ(P.Contexts.size(), 1U);
    return P.Contexts.at(0).Stats;
  }

  RawWriter A{1};
  RawWriter B{2};
};

TEST_F(Merge, CopiesOfAStackAreOneContext) {
  A.add({0x10, 0x20}, 2, 8);
  A.add({0x11, 0x22}, 3, 100);
  Figures F = only({A});
  EXPECT_EQ(F.Allocations, 5U);
  EXPECT_EQ(F.Bytes, 316U);
  EXPECT_EQ(F.Size, (Range{8, 100}));
  EXPECT_EQ(F.SizeHistogram.buckets().vec(),
            (std::vector<Histogram::Bucket>{{4, 2}, {7, 3}}));
  EXPECT_EQ(F.LifetimeHistogram.buckets().vec(),
            (std::vector<Histogram::Bucket>{{1, 5}}));
}

TEST_F(Merge, InliningDoesNotMakeStacksDiffer) {
  Symbols.Special[0x30] = {call("f1", "app.c", 1), call("f2", "app.c", 2)};
  A.add({0x30}, 1, 8);
  Profile Inlined = load({save(A)});
  EXPECT_TRUE(Inlined.stack(Inlined.Contexts.at(0))[0].Inlined);
  EXPECT_FALSE(Inlined.stack(Inlined.Contexts.at(0))[1].Inlined);

  B.add({0x10, 0x20}, 1, 8);
  Profile Both = load({save(A), save(B)});
  ASSERT_EQ(Both.Contexts.size(), 1U);
  EXPECT_FALSE(Both.stack(Both.Contexts[0])[0].Inlined);
}

TEST_F(Merge, TruncatedAndOverflowStacksStayApart) {
  A.add({0x10}, 1, 8);
  A.add({0x10}, 1, 8).Flags = raw::Context::Truncated;
  A.add({}, 1, 8).Flags = raw::Context::Truncated;
  A.add({}, 1, 8).Flags = raw::Context::Overflow;
  EXPECT_EQ(load({save(A)}).Contexts.size(), 4U);
}

TEST_F(Merge, KeepsFoldedStacksApartUnlessTheyAreTruncated) {
  A.add({0x10}, 1, 8).Flags = raw::Context::Folded;
  A.add({0x10}, 2, 8).Flags = raw::Context::Folded | raw::Context::Truncated;
  Profile P = load({save(load({save(A)}))});
  ASSERT_EQ(P.Contexts.size(), 2U);
  EXPECT_EQ(P.Contexts[0].Kind, StackKind::Truncated);
  EXPECT_EQ(P.Contexts[0].Stats.Allocations, 2U);
  EXPECT_EQ(P.Contexts[1].Kind, StackKind::Folded);
}

TEST_F(Merge, DropsOnlyInnermostAllocatorFrames) {
  Symbols.Special[1] = {call("malloc"), call("_Znwm")};
  Symbols.Special[2] = {call("_ZnamRKSt9nothrow_t")};
  Symbols.Special[3] = {call("malloc_wrapper")};
  A.add({1, 2, 3, 2, 0x10}, 1, 8);
  Profile P = load({save(A)});
  EXPECT_EQ(functions(P, P.Contexts.at(0)),
            "malloc_wrapper _ZnamRKSt9nothrow_t f1");
  EXPECT_EQ(P.Frames.size(), 3U);
}

TEST_F(Merge, UnknownAddressesKeepTheirModuleAndOffset) {
  Symbols.Special[0x10] = {};
  A.add({0x10, 0x7f00}, 1, 8);
  A.Nodes[0].Module = raw::Node::NoModule;
  Profile P = load({save(A)});
  auto Stack = P.stack(P.Contexts.at(0));
  ASSERT_EQ(Stack.size(), 2U);
  EXPECT_EQ(P.string(P.frame(Stack[0]).Module), "app");
  EXPECT_EQ(P.frame(Stack[0]).Offset, 0x10U);
  EXPECT_EQ(P.frame(Stack[1]), Frame{.Offset = 0x7f00});
}

TEST_F(Merge, PutsALoneMergedFileInCanonicalOrder) {
  A.add({0x10, 0x30}, 1, 8);
  A.add({0x20, 0x30}, 2, 8);
  const Profile Canonical = load({save(A)});
  EXPECT_TRUE(isCanonical(Canonical));

  std::vector<Profile> Variants(5, Canonical);
  Variants[0].Strings.emplace_back("~unused");
  Variants[1].Frames.push_back(Canonical.Frames.back());
  Variants[2].Nodes.push_back({3, 0});
  std::swap(Variants[3].Contexts[0], Variants[3].Contexts[1]);
  std::swap(Variants[4].Nodes[2], Variants[4].Nodes[3]);
  std::swap(Variants[4].Contexts[0].Stats, Variants[4].Contexts[1].Stats);
  for (const Profile &P : Variants) {
    EXPECT_FALSE(isCanonical(P));
    EXPECT_EQ(load({save(P)}), Canonical);
  }
}

TEST_F(Merge, SymbolizesEachAddressOnce) {
  A.add({0x10, 0x20}, 1, 8);
  B.add({0x10, 0x30, 0x20}, 1, 8);
  load({save(A), save(B)});
  EXPECT_EQ(Symbols.NumCalls, 3U);
}

TEST_F(Merge, LifetimeTotalsCarryPast64Bits) {
  A.add({0x10}, 2, 8).LifetimeNsLow = UINT64_MAX;
  B.add({0x10}, 2, 8).LifetimeNsHigh = 1;
  Figures F = only({A, B});
  EXPECT_EQ(F.TotalLifetimeNs, makeUInt128(2, 1));
  EXPECT_EQ(F.meanLifetimeNs(), UInt128{1} << 63);
}

TEST_F(Merge, RefusesASumThatWouldWrap) {
  A.add({0x10}, 1, 8).Accesses = UINT64_MAX;
  B.add({0x10}, 1, 8).Accesses = 1;
  EXPECT_TRUE(contains(loadError({save(A), save(B)}), "too large to add up"));
}

TEST_F(Merge, UncountedAccessesNeverBecomeZero) {
  A.add({0x10}, 1, 8).Accesses = 5;
  A.add({0x20}, 1, 8).Accesses = 7;
  B.add({0x10}, 1, 8);
  B.Run.Flags &= ~raw::Run::CountsAccesses;
  Profile P = load({save(load({save(A), save(B)}))});
  EXPECT_EQ(P.Contexts.at(0).Stats.Accesses, std::nullopt);
  EXPECT_EQ(P.Contexts.at(1).Stats.Accesses, (AccessCounts{7, {0, 0}}));
  EXPECT_EQ(P.totals().Accesses, std::nullopt);
}

TEST_F(Merge, AForkedChildAddsOnlyItsAccesses) {
  raw::Context &Parent = A.add({0x10}, 1, 8);
  Parent.Accesses = 5;
  Parent.ObjectAccesses = {5, 5};
  B.add({0x10}, 0, 0).Accesses = 7;
  Figures Expected = only({A});
  Expected.Accesses = {12, {5, 5}};
  EXPECT_EQ(only({A, B}), Expected);
  EXPECT_TRUE(only({B}).Size.empty());
  EXPECT_EQ(only({B}).meanLifetimeNs(), std::nullopt);
}

TEST_F(Merge, SeparateProcessesNeverOverlap) {
  A.add({0x10}, 5, 8).LeakedObjects = 1;
  B.add({0x11}, 5, 8).LeakedObjects = 1;
  EXPECT_EQ(only({A, B}).overlapped(), false);
}

TEST_F(Merge, CopiesLeaveOverlapOpenUntilOneIsSeen) {
  A.add({0x10}, 1, 8);
  A.add({0x11}, 0, 0);
  EXPECT_EQ(only({A}).overlapped(), false);
  A.add({0x12}, 1, 8);
  EXPECT_EQ(only({A}).overlapped(), std::nullopt);
  B.add({0x10}, 2, 8).Overlaps = 1;
  EXPECT_EQ(only({A, B}).overlapped(), true);
}

TEST_F(Merge, ThreadsLeaveOverlapOpen) {
  A.add({0x10}, 2, 8).Flags = raw::Context::ManyThreads;
  EXPECT_EQ(only({A}).overlapped(), std::nullopt);
}

TEST_F(Merge, LeaksInOneProcessProveOverlap) {
  for (uint64_t Copy : {0x10, 0x11, 0x12})
    A.add({Copy}, 1, 8).LeakedObjects = 1;
  EXPECT_EQ(only({A}).Overlaps, 2U);
}

TEST_F(Merge, LifetimesLongerThanTheRunProveOverlap) {
  A.add({0x10}, 1, 8).LifetimeNsLow = 500;
  A.add({0x11}, 1, 8).LifetimeNsLow = 500;
  EXPECT_EQ(only({A}).overlapped(), std::nullopt);
  A.Run.DurationNs = 999;
  EXPECT_EQ(only({A}).overlapped(), true);
}

TEST_F(Merge, ReportsTheLargestPeakWithItsOwnShares) {
  A.add({0x10}, 1, 30).BytesAtPeak = A.Run.PeakBytes = 30;
  B.add({0x20}, 1, 40).BytesAtPeak = B.Run.PeakBytes = 40;
  Profile P = load({save(A), save(B)});
  EXPECT_EQ(P.totals().PeakBytes, 40U);
  EXPECT_EQ(P.Runs.at(0).PeakBytes, 30U);
  EXPECT_EQ(P.Contexts.at(0).Stats.BytesAtPeak, 0U);
  EXPECT_EQ(P.Contexts.at(1).Stats.BytesAtPeak, 40U);

  // Of equal peaks, the least run ID wins.
  A.Contexts[0].BytesAtPeak = A.Run.PeakBytes = 40;
  P = load({save(load({save(B)})), save(A)});
  EXPECT_EQ(P.Contexts.at(0).Stats.BytesAtPeak, 40U);
  EXPECT_EQ(P.Contexts.at(1).Stats.BytesAtPeak, 0U);
}

TEST_F(Merge, TheLatestDumpOfARunWins) {
  A.add({0x10}, 1, 8);
  RawWriter Later(1);
  Later.Run.DumpNumber = 2;
  Later.add({0x10}, 3, 8);
  EXPECT_EQ(only({A, Later}).Allocations, 3U);
  EXPECT_EQ(only({Later, A, Later}).Allocations, 3U);
}

TEST_F(Merge, MeetingAMergedRunAgainNamesBothFiles) {
  std::string Raw = save(A);
  std::string Merged = save(load({Raw, save(B)}));
  for (const std::string &Again : {Raw, save(load({Raw}))}) {
    std::string Message = loadError({Again, Merged});
    EXPECT_TRUE(contains(Message, "counted twice"));
    EXPECT_TRUE(contains(Message, "'" + Again + "'"));
    EXPECT_TRUE(contains(Message, "'" + Merged + "'"));
  }
}

TEST_F(Merge, KeepsThresholdsUnlessInputsDisagree) {
  constexpr auto Long = &Thresholds::LongPercent;
  std::string First = save(load({save(A)}, {{Long, 70}}));
  EXPECT_EQ(load({First}).ClassThresholds.LongPercent, 70);
  EXPECT_EQ(load({First, save(load({save(B)}))}).ClassThresholds.LongPercent,
            70);

  std::string Second = save(load({save(B)}, {{Long, 80}}));
  EXPECT_TRUE(contains(loadError({First, Second}), "--long-percent"));
  EXPECT_EQ(load({First, Second}, {{Long, 40}}).ClassThresholds, Thresholds());
}

TEST_F(Merge, FindsTheProfilesInAFolderByContent) {
  save("int main() {}", "app.c");
  save("", "empty");
  save(RawWriter(3).bytes().substr(0, 40), "being-written.tmp");
  EXPECT_TRUE(contains(loadError({Folder}), "no profiles"));
  save(A);
  save(B);
  EXPECT_EQ(load({Folder}).Runs.size(), 2U);
  save("", "lost.heapraw");
  EXPECT_TRUE(
      contains(loadError({Folder}), "lost.heapraw': the file is empty"));
}

TEST_F(Merge, SkipsWhatALaterRuntimeAdded) {
  A.add({0x10, 0x20}, 2, 8);
  A.add({0x30}, 3, 16);
  Profile Today = load({save(A)});
  A.FromTheFuture = true;
  EXPECT_EQ(load({save(A)}), Today);
}

} // namespace
