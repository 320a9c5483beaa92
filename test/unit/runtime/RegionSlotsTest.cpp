//===- RegionSlotsTest.cpp - Tests of which regions have cells ------------===//

#include "runtime/shadow/bytes/RegionSlots.h"

#include <gtest/gtest.h>

using heapprof::rt::RegionSlots;
using enum RegionSlots::Growth;

TEST(RegionSlots, AHeapThatGrowsDownKeepsItsSlotsAdjacent) {
  RegionSlots Table;
  ASSERT_TRUE(Table.assign(1000, 1002, Upwards));
  const std::optional<ptrdiff_t> First = Table.assign(1500, 1502, Downwards);
  for (ptrdiff_t Step = 1; Step <= 12; ++Step)
    EXPECT_EQ(Table.assign(1500 - Step, 1502 - Step, Downwards),
              First.value_or(0) - Step);
}

TEST(RegionSlots, AGapCanBeFilledLater) {
  RegionSlots Table;
  const ptrdiff_t First = Table.assign(1500, 1502, Downwards).value_or(0);
  EXPECT_EQ(Table.assign(1490, 1492, Downwards), First - 10);
  EXPECT_EQ(Table.assign(1491, 1501, Downwards), First - 9);
}

TEST(RegionSlots, NoSlotIsGivenTwice) {
  RegionSlots Table;
  bool Taken[RegionSlots::Size] = {};
  unsigned Clusters = 0;
  for (ptrdiff_t Region = 0;
       const auto First = Table.assign(Region, Region + 2, Upwards);
       Region += 100, ++Clusters) {
    ASSERT_GT(*First, 0);
    ASSERT_LT(*First + 2, RegionSlots::Size - 1);
    for (ptrdiff_t Slot = *First; Slot <= *First + 2; ++Slot) {
      EXPECT_FALSE(Taken[Slot]);
      Taken[Slot] = true;
    }
  }
  EXPECT_GE(Clusters, 7U);
}

TEST(RegionSlots, WhatCannotBeAdjacentIsRefused) {
  RegionSlots Table;
  EXPECT_FALSE(Table.assign(0, RegionSlots::Size - 2, Upwards));
  const std::optional<ptrdiff_t> First = Table.assign(100, 102, Upwards);
  EXPECT_FALSE(Table.assign(80, 100, Upwards));
  EXPECT_EQ(Table.assign(100, 102, Upwards), First);
}
