//===- PeakTest.cpp - The most bytes live at once -------------------------===//

#include "runtime/tracking/Peak.h"

#include <gtest/gtest.h>

namespace heapprof::rt {
namespace {

TEST(Peak, SharesAreThoseOfTheFirstMomentOfTheHighestPeak) {
  Peak Heap;
  Peak::Share Early = {};
  Peak::Share Late = {};
  int64_t Unpublished = 0;
  Heap.change(Early, Unpublished, 100);
  Heap.change(Late, Unpublished, 50);
  Heap.change(Early, Unpublished, -100);
  Heap.change(Late, Unpublished, 100);
  EXPECT_EQ(Heap.highest(), 150);
  EXPECT_EQ(Early.at(150), 100);
  EXPECT_EQ(Late.at(150), 50);

  Heap.change(Late, Unpublished, 1);
  EXPECT_EQ(Heap.highest(), 151);
  EXPECT_EQ(Early.at(151), 0);
  EXPECT_EQ(Late.at(151), 151);
}

TEST(Peak, AThreadHidesNoMoreThanTheSlack) {
  Peak Heap;
  Peak::Share Part = {};
  int64_t Unpublished = 0;
  Heap.change(Part, Unpublished, 1 << 20);
  for (int64_t Live = 1 << 20; Live > 0; Live -= 1024) {
    EXPECT_EQ(Heap.live(Unpublished), Live);
    EXPECT_LE(Heap.live(0) - Live, Peak::Slack);
    Heap.change(Part, Unpublished, -1024);
  }
}

} // namespace
} // namespace heapprof::rt
