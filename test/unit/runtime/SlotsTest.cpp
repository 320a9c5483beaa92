//===- SlotsTest.cpp - Tests of which regions have cells ------------------===//

#include "runtime/shadow/Slots.h"

#include <gtest/gtest.h>

using heapprof::rt::Slots;
using enum Slots::Growth;

TEST(Slots, AHeapThatGrowsDownKeepsItsSlotsAdjacent) {
  Slots Table;
  ASSERT_TRUE(Table.assign(1000, 1002, Upwards));
  const std::optional<ptrdiff_t> First = Table.assign(1500, 1502, Downwards);
  for (ptrdiff_t Step = 1; Step <= 12; ++Step)
    EXPECT_EQ(Table.assign(1500 - Step, 1502 - Step, Downwards),
              First.value_or(0) - Step);
}

TEST(Slots, AGapCanBeFilledLater) {
  Slots Table;
  const ptrdiff_t First = Table.assign(1500, 1502, Downwards).value_or(0);
  EXPECT_EQ(Table.assign(1490, 1492, Downwards), First - 10);
  EXPECT_EQ(Table.assign(1491, 1501, Downwards), First - 9);
}

TEST(Slots, NoSlotIsGivenTwice) {
  Slots Table;
  bool Taken[Slots::Size] = {};
  unsigned Clusters = 0;
  for (ptrdiff_t Region = 0;
       const auto First = Table.assign(Region, Region + 2, Upwards);
       Region += 100, ++Clusters) {
    ASSERT_GT(*First, 0);
    ASSERT_LT(*First + 2, Slots::Size - 1);
    for (ptrdiff_t Slot = *First; Slot <= *First + 2; ++Slot) {
      EXPECT_FALSE(Taken[Slot]);
      Taken[Slot] = true;
    }
  }
  EXPECT_GE(Clusters, 7U);
}

TEST(Slots, WhatCannotBeAdjacentIsRefused) {
  Slots Table;
  EXPECT_FALSE(Table.assign(0, Slots::Size - 2, Upwards));
  const std::optional<ptrdiff_t> First = Table.assign(100, 102, Upwards);
  EXPECT_FALSE(Table.assign(80, 100, Upwards));
  EXPECT_EQ(Table.assign(100, 102, Upwards), First);
}
