//===- StripesTest.cpp - Which threads share counters ---------------------===//

#include "runtime/shadow/Stripes.h"

#include <gtest/gtest.h>
#include <thread>

namespace heapprof::rt {
namespace {

class StripesTest : public testing::Test {
protected:
  void SetUp() override {
    All.reserveAll(2);
    All.start();
  }
  void TearDown() override { All.stopForTesting(); }

  /// Returns the stripe of a new thread, which stays a user of it or not.
  unsigned startThread(bool Leaves) {
    unsigned Stripe = 0;
    std::thread([&] {
      All.join();
      Stripe = Stripes::own();
      if (Leaves)
        All.leave();
    }).join();
    return Stripe;
  }

  Stripes All;
};

TEST_F(StripesTest, ThreadsInTurnShareNothing) {
  All.notePlainUpdate();
  EXPECT_EQ(startThread(/*Leaves=*/true), 1U);
  EXPECT_EQ(startThread(/*Leaves=*/true), 1U);
  EXPECT_FALSE(All.mayHaveRaced());
}

TEST_F(StripesTest, OnlyPlainUpdatesOnASharedStripeRace) {
  startThread(/*Leaves=*/false);
  startThread(/*Leaves=*/false);
  EXPECT_EQ(All.size(), 2U);
  EXPECT_FALSE(All.mayHaveRaced());
  All.notePlainUpdate();
  EXPECT_TRUE(All.mayHaveRaced());
  All.restartAfterFork();
  EXPECT_FALSE(All.mayHaveRaced());
}

TEST_F(StripesTest, ForcedAtomicUpdatesAreNoRace) {
  All.notePlainUpdate();
  All.forceAtomicUpdates();
  startThread(/*Leaves=*/false);
  EXPECT_TRUE(All.ownIsShared());
  EXPECT_FALSE(All.mayHaveRaced());
}

} // namespace
} // namespace heapprof::rt
