//===- TrackerTest.cpp - The tracker, its accounts and the world ----------===//

#include "runtime/tracking/FastPaths.h"

#include <gtest/gtest.h>
#include <map>
#include <thread>

// Contexts needs the section that the interceptors would be in.
[[gnu::section("heapprof_interceptors"), gnu::used]] static void
noInterceptor() {}

namespace heapprof::rt {
namespace {

/// Has the accesses that a test says each address has.
class GivenCounts final : public CountingPolicy {
public:
  void begin(Thread &, AddressRange Block, Account &) override {
    Accesses[Block.Begin] = 0;
  }
  uint64_t end(Thread &, const Object &Dead) override {
    return Accesses[Dead.Address];
  }
  uint64_t beforeRealloc(Thread &Own, const Object &Old) override {
    return end(Own, Old);
  }
  bool isUsed(AddressRange) const override { return true; }
  uint64_t read(const Object &Live, Origin, CountDetails *&, Arena &) override {
    return Accesses[Live.Address];
  }

  std::map<uintptr_t, uint64_t> Accesses;
};

// The tracker never touches a block, so any addresses will do.
constexpr uintptr_t First = 0x10000;
constexpr uintptr_t Second = 0x20000;

class TrackerTest : public testing::Test {
protected:
  void SetUp() override {
    TheTracker.start(Counts);
    Contexts::start();
    Own = &Thread::claim();
  }
  void TearDown() override { TheTracker.stopForTesting(); }

  static void *blockAt(uintptr_t Address) {
    return reinterpret_cast<void *>(Address);
  }
  void allocate(uintptr_t Address, size_t Size) {
    TheTracker.allocated(*Own, blockAt(Address), Size, Caller);
  }
  void free(uintptr_t Address) { TheTracker.freeing(*Own, blockAt(Address)); }

  /// Takes a census, and adds up its contexts.
  static Figures::Scalars totals() {
    Census &Taken = Census::take();
    Figures Sum = {};
    for (const Tally::Entry &Each : Taken.result().Entries)
      Sum.merge(Each.figures(), Taken.result().Memory);
    Taken.release();
    return Sum.Total;
  }

  GivenCounts Counts;
  Thread *Own = nullptr;
  arch::Frame Caller = {.ReturnAddress = 0x1000, .Sp = 0, .Fp = 0};
};

TEST_F(TrackerTest, AnObjectIsLiveOrEndedButNeverBoth) {
  allocate(First, 24);
  allocate(Second, 1000);
  Counts.Accesses = {{First, 3}, {Second, 40}};
  free(First);
  free(First);
  for (int Dump = 0; Dump < 2; ++Dump) {
    const Figures::Scalars Sum = totals();
    EXPECT_EQ(Sum.Objects, 2U);
    EXPECT_EQ(Sum.Accesses, 43U);
    EXPECT_EQ(Sum.LeakedBytes, 1000U);
    EXPECT_EQ(Sum.Overlaps, 1U);
  }
  EXPECT_EQ(ThePeak.highest(), 1024);
}

TEST_F(TrackerTest, ACensusSeesADeferredInsert) {
  TheTracker.allowDeferredInserts();
  allocate(First, 8);
  free(First);
  allocate(Second, 16);
  const Figures::Scalars Sum = totals();
  EXPECT_EQ(Sum.Temporary, 1U);
  EXPECT_EQ(Sum.LeakedBytes, 16U);
}

TEST_F(TrackerTest, AnUnseenFreeEndsWhenItsAddressComesBack) {
  allocate(First, 24);
  Counts.Accesses[First] = 5;
  allocate(First, 16);
  const Figures::Scalars Sum = totals();
  EXPECT_EQ(Sum.Accesses, 5U);
  EXPECT_EQ(Sum.LeakedBytes, 16U);
}

TEST_F(TrackerTest, ABlockStaysLiveUntilItsReallocSucceeds) {
  allocate(First, 24);
  TheTracker.reallocating(*Own, blockAt(First));
  EXPECT_EQ(totals().LeakedBytes, 24U);
  TheTracker.reallocationFailed(*Own);
  EXPECT_EQ(totals().LeakedBytes, 24U);
  TheTracker.reallocating(*Own, blockAt(First));
  TheTracker.reallocated(*Own, blockAt(Second), 100, Caller);
  EXPECT_EQ(totals().LeakedBytes, 100U);
  EXPECT_EQ(totals().GrownFromBytes, 24U);
}

TEST_F(TrackerTest, AForkedChildOwnsOnlyTheAccessesOfWhatItInherits) {
  allocate(First, 24);
  TheTracker.restartAfterFork();
  Own = &Thread::claim();
  EXPECT_FALSE(TheAccounts.anyAreOwn());
  Counts.Accesses[First] = 7;
  free(First);
  const Figures::Scalars Sum = totals();
  EXPECT_EQ(Sum.Objects, 0U);
  EXPECT_EQ(Sum.Accesses, 7U);
}

TEST_F(TrackerTest, FurtherThreadsShareOneAccountUntilTheyComeBackOften) {
  allocate(First, 8);
  const uint32_t Before = TheAccounts.nextId();
  for (int Threads = 0; Threads < 10; ++Threads) {
    Own = &Thread::claim();
    allocate(Second, 8);
    free(Second);
  }
  EXPECT_EQ(TheAccounts.nextId(), Before + 1);
  for (int Round = 0; Round < 100; ++Round) {
    allocate(Second, 8);
    free(Second);
  }
  EXPECT_EQ(TheAccounts.nextId(), Before + 2);
  EXPECT_EQ(totals().Objects, 111U);
}

TEST_F(TrackerTest, OverlapsAreExactWhenAnotherThreadFrees) {
  Thread *const Producer = Own;
  Thread *const Consumer = &Thread::claim();
  const auto FreeElsewhere = [&](uintptr_t Address) {
    Own = Consumer;
    free(Address);
    Own = Producer;
  };
  allocate(First, 8);
  FreeElsewhere(First);
  allocate(First, 8);
  EXPECT_EQ(totals().Overlaps, 0U);
  allocate(Second, 8);
  EXPECT_EQ(totals().Overlaps, 1U);
  // The newest object is gone, but an older one is not.
  FreeElsewhere(Second);
  allocate(Second, 8);
  EXPECT_EQ(totals().Overlaps, 2U);

  FreeElsewhere(First);
  FreeElsewhere(Second);
  // Another context's object takes the place of the newest.
  ++Caller.ReturnAddress;
  allocate(Second, 8);
  --Caller.ReturnAddress;
  allocate(First, 8);
  EXPECT_EQ(totals().Overlaps, 2U);
}

TEST_F(TrackerTest, ClosedAccountsLoseNothingAndLeaveACensusAsItWas) {
  constexpr uint64_t NumContexts = 5000;
  const auto VisitAll = [&] {
    for (uint64_t Size = 1; Size <= NumContexts; ++Size) {
      Caller.ReturnAddress = 0x100000 + Size;
      allocate(First, Size);
      Counts.Accesses[First] = 3 * Size;
      free(First);
    }
  };
  // Returns how many contexts were packed.
  const auto Check = [&](const Tally &Sums, uint64_t Visits) {
    uint64_t NumSeen = 0;
    uint64_t NumPacked = 0;
    for (const Tally::Entry &Each : Sums.Entries) {
      if (Each.isEmpty())
        continue;
      const Figures All = Each.figures();
      const uint64_t Size = ++NumSeen;
      NumPacked += Each.Packed != nullptr;
      EXPECT_EQ(All.Total.Objects, Visits);
      EXPECT_EQ(All.Total.Temporary, Visits);
      EXPECT_EQ(All.Total.Accesses, 3 * Size * Visits);
      EXPECT_EQ(All.Total.SizeRange.range().Min, Size);
      EXPECT_EQ(All.Sizes[histogram::bucketOf(Size)], Visits);
    }
    EXPECT_EQ(NumSeen, NumContexts);
    return NumPacked;
  };

  VisitAll();
  VisitAll();
  Census &Early = Census::take();
  VisitAll();
  EXPECT_GT(Check(Early.result(), 2), NumContexts / 2);
  Early.release();
  VisitAll();
  Census &Late = Census::take();
  Check(Late.result(), 4);
  Late.release();

  // The next to be opened closes those that had to stay open for the census.
  ++Caller.ReturnAddress;
  allocate(First, 8);
  uint64_t NumOpen = 0;
  TheAccounts.forEach([&](Account &Each) { NumOpen += Each.Ended != nullptr; });
  EXPECT_LT(NumOpen, NumContexts / 2);
}

TEST_F(TrackerTest, AStoppedWorldHoldsBackAnAllocation) {
  ASSERT_TRUE(TheWorld.stop());
  std::atomic<bool> Started = false;
  std::thread Other([&] {
    Started = true;
    allocate(First, 8);
  });
  while (!Started)
    std::this_thread::yield();
  for (int Look = 0; Look < 100; ++Look, std::this_thread::yield())
    EXPECT_FALSE(TheTracker.objects().find(First));
  TheWorld.resume();
  Other.join();
  EXPECT_TRUE(TheTracker.objects().find(First));
}

#ifdef HEAPPROF_ASSERTIONS
TEST_F(TrackerTest, ABrokenInvariantIsReported) {
  const World::Update Guard(*Own);
  EXPECT_DEATH(allocate(First, 8), "assertion failed: !Own.Updating");
}
#endif

} // namespace
} // namespace heapprof::rt
