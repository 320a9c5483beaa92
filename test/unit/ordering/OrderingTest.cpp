//===- OrderingTest.cpp - What threads share without a lock ---------------===//
//
// docs/internals/ordering.md lists the structures. A test fails if
// ThreadSanitizer reports a race, which also ends the program.
//
//===----------------------------------------------------------------------===//

#include "allocator/Threads.h"
#include "runtime/shadow/bytes/GranuleFlags.h"
#include "runtime/tracking/FastPaths.h"
#include "test/unit/ordering/Turns.h"

#include <gtest/gtest.h>
#include <memory>

// NOLINTNEXTLINE(*-reserved-identifier,*-identifier-naming)
extern "C" const char *__tsan_default_options() { return "halt_on_error=1"; }

// Contexts needs the section that the interceptors would be in.
[[gnu::section("heapprof_interceptors"), gnu::used, gnu::retain]] static void
noInterceptor() {}

namespace heapprof::rt {

// The runtime never touches a block, so any addresses will do.
constexpr uintptr_t Block = 0x100000;

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

TEST(Lock, PublishesWhatItGuards) {
  Lock Guard;
  int64_t Count = 0;
  const auto Add = [&] {
    const LockGuard Locked(Guard);
    ++Count;
  };
  inTurns({Add, Add});
  EXPECT_EQ(Count, 2);
}

TEST(StableArray, ItsSizePublishesItsElements) {
  StableArray<int, 1> Array;
  inTurns({[&] { Array.append(7); },
           [&] { EXPECT_EQ(Array[Array.size() - 1], 7); }});
}

TEST(AddressMap, PublishesALeafToLookupsAndToVisitors) {
  struct Leaf {
    int Value;
  };
  AddressMap<Leaf> Map;
  Map.start();
  uintptr_t Visited = 0;
  inTurns(
      {[&] { Map.findOrCreate(RegionSize); },
       [&] { EXPECT_EQ(Map.find(RegionSize)->Value, 0); },
       [&] { Map.forEachLeaf([&](Leaf &, uintptr_t At) { Visited = At; }); }});
  EXPECT_EQ(Visited, RegionSize);
}

TEST(CardTable, AMarkPublishesTheDataOfItsCard) {
  constexpr uintptr_t Card = Block + CardTable::CardSize;
  CardTable Cards;
  Cards.start();
  // With the leaf and the deck in place, the mark is all that is new.
  Cards.mark(Card + CardTable::CardSize, 1);
  int64_t Data = 0;
  inTurns({[&] {
             Data = 7;
             Cards.mark(Card, 1);
           },
           [&] { EXPECT_EQ(Cards.at(Card) != 0 ? Data : 0, 7); },
           [&] {
             EXPECT_EQ(Cards.next({Block, 2 * Block}), Card);
             EXPECT_EQ(Data, 7);
           }});
}

TEST(GranuleFlags, AFlagPublishesWhatCameBeforeIt) {
  GranuleFlags::start();
  GranuleFlags::set(Block, GranuleFlags::Edge);
  int64_t Data = 0;
  inTurns({[&] {
             Data = 7;
             GranuleFlags::set(Block, GranuleFlags::Spilled);
           },
           [&] {
             EXPECT_NE(GranuleFlags::kindsAt(Block) & GranuleFlags::Spilled,
                       0U);
             EXPECT_EQ(Data, 7);
           },
           [&] {
             GranuleFlags::set(Block, GranuleFlags::Spilled);
             EXPECT_EQ(Data, 7);
           }});
}

TEST(ObjectTable, ALookupPassesTheRecordOfANewNeighbour) {
  ObjectTable Table;
  Table.start();
  Table.allowDenseObjects();
  const auto Insert = [&](uintptr_t Address, size_t Size) {
    Object New = {};
    New.Address = Address;
    New.Size = Size;
    New.Account = 1;
    Table.placeFor(Address, Size).fill(New);
  };
  Insert(Block, 8);
  Insert(Block + 64, 32);
  inTurns({[&] { Insert(Block + 8, 32); },
           [&] { EXPECT_EQ(Table.take(Block).value_or(Object()).Size, 8U); }});
}

TEST(SampleTable, PublishesASampleToThoseWhoCount) {
  const auto Table = std::make_unique<SampleTable>();
  Table->start();
  const auto Insert = [&](uintptr_t Address) {
    Sample &New = Table->reserve(Address);
    New.Record.Address = Address;
    New.End = Address + 16;
    Table->insert(New);
  };
  // One goes to the head of the page's list, and one behind this.
  Insert(Block + 16);
  for (const uintptr_t Address : {Block + 32, Block})
    inTurns({[&] { Insert(Address); },
             [&] { EXPECT_EQ(Table->covering(Address)->End, Address + 16); }});
}

TEST(ThreadNames, ANameIsReadWhileItIsGivenAgain) {
  ThreadNames Names;
  inTurns({[&] { Names.intern("worker"); },
           [&] { EXPECT_STREQ(Names[Names.size() - 1].data(), "worker"); },
           [&] { EXPECT_EQ(Names.intern("worker"), 1); }});
}

TEST(Timeline, ThreadsHandInTheirIntervalsInTurn) {
  Timeline::restartShared(0);
  const auto Note = [](Timeline::Ticks Now) {
    return [=] { Timeline().note(Now, /*Live=*/100, /*Change=*/0); };
  };
  inTurns({Note(1000), Note(2000)});
  EXPECT_EQ(Timeline::shared().intervals().back(), 100);
}

//===----------------------------------------------------------------------===//
// The tracker
//===----------------------------------------------------------------------===//

namespace {

class Tracking : public testing::Test {
protected:
  void SetUp() override {
    TheTracker.start(Policy);
    Contexts::start();
  }
  void TearDown() override { TheTracker.stopForTesting(); }

  /// Takes a census, and adds up its contexts.
  static Figures::Scalars totals() {
    Census &Taken = Census::take();
    Figures Sum = {};
    for (const Tally::Entry &Each : Taken.result().Entries)
      Sum.merge(Each.figures(), Taken.result().Memory);
    EXPECT_TRUE(Taken.isExact());
    Taken.release();
    return Sum.Total;
  }

  static void *blockAt(size_t Index) {
    return reinterpret_cast<void *>(Block + (Index * 64));
  }
  static arch::Frame callNumber(size_t Number) {
    arch::Frame Caller = {};
    Caller.ReturnAddress = 0x1000 + Number;
    return Caller;
  }

  class NoCounts final : public CountingPolicy {
  } Policy;
};

} // namespace

TEST_F(Tracking, AThreadIsHandedOnWithItsFigures) {
  Thread &First = Thread::claim();
  inTurns({[&] {
             First.UnpublishedBytes = 7;
             First.release();
           },
           [] { EXPECT_EQ(Thread::claim().UnpublishedBytes, 7); }});
}

TEST_F(Tracking, TheListPublishesANewThread) {
  int64_t Seen = 0;
  inTurns({[] { Thread::claim(); },
           [&] {
             Thread::forEach(
                 [&](Thread &Each) { Seen += 1 + Each.UnpublishedBytes; });
           }});
  EXPECT_EQ(Seen, 1);
}

TEST_F(Tracking, AStopComesBetweenUpdates) {
  Thread &Own = Thread::claim();
  Thread &Other = Thread::claim();
  int64_t Count = 0;
  inTurns({[&] {
             const World::Update Guard(Own);
             ++Count;
           },
           [&] {
             EXPECT_TRUE(TheWorld.stop());
             ++Count;
             TheWorld.resume();
           },
           [&] {
             const World::Update Guard(Other);
             ++Count;
           }});
  EXPECT_EQ(Count, 3);
}

TEST_F(Tracking, AContextPublishesItsAccounts) {
  const ContextId Context = Contexts::intern({}, /*Flags=*/0, false);
  AccountCache &First = Thread::claim().HeapAccounts;
  AccountCache &Second = Thread::claim().HeapAccounts;
  AccountCache &Third = Thread::claim().HeapAccounts;
  inTurns({[&] { EXPECT_FALSE(First.forContext(Context).isShared()); },
           [&] { EXPECT_TRUE(Second.forContext(Context).isShared()); },
           [&] { EXPECT_TRUE(Third.forContext(Context).isShared()); }});
}

TEST_F(Tracking, TheFirstPoolObjectPublishesTheTables) {
  Thread &Own = Thread::claim();
  inTurns({[&] { Pools::allocated(Own, blockAt(0), 8, callNumber(0)); },
           [] {
             EXPECT_TRUE(Pools::areInUse() &&
                         Pools::firstIn({Block, Block + 1}));
           }});
}

TEST_F(Tracking, ACensusIsWholeWhileThreadsTradeBlocks) {
  constexpr size_t NumWorkers = 3;
  constexpr size_t NumRounds = 2000;
  constexpr size_t NumCensuses = 10;
  constexpr size_t Size = 40;
  // Each worker frees the block that it finds here, whoever allocated it.
  std::atomic<void *> Traded = nullptr;
  Unordered<size_t> NumTaken;

  const auto Work = [&](size_t Worker) {
    Thread &Own = Thread::claim();
    Own.HeapAccounts.setName(Worker);
    for (size_t Round = 0; Round < NumRounds; ++Round) {
      // This spreads the censuses over the run.
      while (NumTaken.get() < Round * NumCensuses / NumRounds)
        std::this_thread::yield();
      void *New = blockAt((Round * NumWorkers) + Worker);
      TheTracker.allocated(Own, New, Size, callNumber(Round % 8));
      Pools::allocated(Own, New, Size, callNumber(Round % 8));
      if (void *Old = Traded.exchange(New))
        TheTracker.freeing(Own, Old);
    }
  };
  const auto Watch = [&] {
    for (size_t Count = 1; Count <= NumCensuses; ++Count) {
      NumTaken.set(Count - 1);
      const Figures::Scalars Sum = totals();
      EXPECT_EQ(Sum.Bytes, Sum.Objects * Size);
      EXPECT_LE(Sum.LeakedObjects, 2 * (NumWorkers + 1));
    }
  };
  together(NumWorkers + 1,
           [&](size_t Index) { Index < NumWorkers ? Work(Index) : Watch(); });

  const Figures::Scalars Sum = totals();
  EXPECT_EQ(Sum.Objects, 2 * NumWorkers * NumRounds);
  EXPECT_EQ(Sum.LeakedObjects, 2U);
}

TEST_F(Tracking, AThreadChangesWhatACensusHasCopied) {
  // The census waits at the second block, which is on a later page.
  static constexpr size_t Later = 1000;
  class Waiting final : public CountingPolicy {
  public:
    uint64_t read(const Object &Live, Origin, CountDetails *&,
                  Arena &) override {
      if (reinterpret_cast<void *>(Live.Address) == blockAt(Later)) {
        Step.set(1);
        Step.await(2);
      }
      return 0;
    }
    Unordered<int> Step;
  } Counts;
  TheTracker.start(Counts);
  Thread &Own = Thread::claim();
  for (const size_t Index : {size_t{0}, Later, 2 * Later})
    TheTracker.allocated(Own, blockAt(Index), 8, callNumber(0));

  const std::jthread Helper([&] {
    Counts.Step.await(1);
    // The census has copied the first, and has yet to come to the third.
    TheTracker.freeing(Own, blockAt(0));
    TheTracker.freeing(Own, blockAt(2 * Later));
    Counts.Step.set(2);
  });
  const Figures::Scalars Sum = totals();
  EXPECT_EQ(Sum.Objects, 3U);
  EXPECT_EQ(Sum.LeakedObjects, 3U);
}

} // namespace heapprof::rt

//===----------------------------------------------------------------------===//
// The placement layer
//===----------------------------------------------------------------------===//

namespace heapprof::alloc {

constexpr uint8_t Hint = 1;
constexpr size_t Size = hints::MaxPlacedSize;

namespace {

/// Has a slab all of whose blocks are in use.
class Slabs : public testing::Test {
protected:
  Slabs() {
    for (void *&Each : Blocks)
      Each = Owner->allocate(*Source, Hint, Size);
  }

  /// Writes to a block and frees it, on a thread whose heap is \p Own.
  void useAndFree(void *Block, const Heap *Own) {
    std::fill_n(static_cast<char *>(Block), Size, 1);
    Heap::deallocate(*Source, Block, Own);
  }

  /// Empties the slab, and has another heap take it from the pool.
  void freeLastTwoInTurn(const Heap *First, const Heap *Second) {
    Owner->flush(*Source);
    // After these the slab is listed, and only its last free takes a lock.
    for (void *Each : std::span(Blocks).subspan(2))
      useAndFree(Each, Owner.get());
    const auto Next = std::make_unique<Heap>();
    inTurns(
        {[&] { useAndFree(Blocks[0], First); },
         [&] { useAndFree(Blocks[1], Second); },
         [&] { EXPECT_EQ(Next->allocate(*Source, Hint, Size), Blocks[0]); }});
  }

  std::unique_ptr<Pool> Source = std::make_unique<Pool>();
  std::unique_ptr<Heap> Owner = std::make_unique<Heap>();
  void *Blocks[SlabSize / Size] = {};
};

} // namespace

TEST_F(Slabs, ARemoteFreePublishesTheBlockToItsOwner) {
  inTurns(
      {[&] { useAndFree(Blocks[0], nullptr); },
       [&] { EXPECT_EQ(Owner->allocate(*Source, Hint, Size), Blocks[0]); }});
}

TEST_F(Slabs, ALastFreeElsewhereHandsOnWhatTheOwnerFreed) {
  freeLastTwoInTurn(Owner.get(), nullptr);
}

TEST_F(Slabs, ALastFreeByTheOwnerHandsOnWhatOthersFreed) {
  freeLastTwoInTurn(nullptr, Owner.get());
}

TEST(Pool, ItsSizePublishesItsRange) {
  const auto Source = std::make_unique<Pool>();
  Unordered<Slab *> Taken;
  inTurns({[&] { Taken.set(Source->take()); },
           [&] {
             EXPECT_FALSE(Source->contains(&Taken));
             EXPECT_TRUE(
                 Source->contains(pointerTo(Source->startOf(*Taken.get()))));
           }});
}

TEST(Heaps, OneGoesFromAnEndedThreadToTheNext) {
  Unordered<Heap *> Used;
  const auto Use = [&] {
    deallocatePlaced(allocateInOwnHeap(Hint, Size));
    Used.set(OwnHeap);
  };
  // Joining orders only the thread that joins. From its second owner on, a heap
  // keeps its slabs, and so is handed on without its lock.
  const auto UseAndEnd = [&] { std::thread(Use).join(); };
  UseAndEnd();
  const Heap *First = Used.get();
  inTurns({UseAndEnd, UseAndEnd});
  EXPECT_EQ(Used.get(), First);
}

} // namespace heapprof::alloc
