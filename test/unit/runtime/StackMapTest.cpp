//===- StackMapTest.cpp - The tables that are keyed by a stack ------------===//

#include "runtime/tracking/StackMap.h"
#include "runtime/support/HashIndex.h"
#include "runtime/tracking/Accounts.h"

#include <gtest/gtest.h>

namespace heapprof::rt {

static StackKey keyOf(uint32_t Number) { return {mix(1, Number)}; }

TEST(StackMap, KeepsEveryWholeStackAndTheLatestMergedOnes) {
  constexpr uint32_t Count = 20000;
  Account Whole[2] = {};
  Account Folded = {};
  StackMap Map;
  for (uint32_t Number = 0; Number < Count; ++Number) {
    Map.insertWhole(keyOf(Number), Whole[Number % 2]);
    if (Number < Count / 2)
      continue;
    Map.insertMerged(keyOf(Count + Number), Folded);
    ASSERT_EQ(Map.lookup(keyOf(Count + Number)), &Folded);
  }
  for (uint32_t Number = 0; Number < Count; ++Number) {
    ASSERT_EQ(Map.lookup(keyOf(Number)), &Whole[Number % 2]);
    ASSERT_EQ(Map.lookup(keyOf((2 * Count) + Number)), nullptr);
  }
  Map.clear();
  EXPECT_EQ(Map.lookup(keyOf(0)), nullptr);
  EXPECT_EQ(Map.lookup(keyOf((2 * Count) - 1)), nullptr);
}

TEST(HashIndex, FindsEachIdAsItGrows) {
  HashIndex<keyOf> Index;
  for (uint32_t Id = 1; Id <= 10000; ++Id) {
    ASSERT_EQ(Index.lookup(keyOf(Id)), 0U);
    Index.insert(Id);
  }
  for (uint32_t Id = 1; Id <= 10000; ++Id)
    ASSERT_EQ(Index.lookup(keyOf(Id)), Id);
}

} // namespace heapprof::rt
