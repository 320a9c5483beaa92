//===- RangeMapTest.cpp - Values for ranges of addresses ------------------===//

#include "runtime/support/RangeMap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace heapprof::rt {
namespace {

TEST(RangeMapTest, AgreesWithAValueForEachAddress) {
  std::array<uint32_t, 500> Expected = {};
  RangeMap Map;
  std::mt19937 Random(testing::UnitTest::GetInstance()->random_seed());
  for (uint32_t Step = 1; Step <= 5000; ++Step) {
    const uintptr_t Begin = Random() % Expected.size();
    const uintptr_t End = std::min(Begin + (Random() % 20), Expected.size());
    const uint32_t Value = Random() % 3 == 0 ? 0 : Step;
    if (Value == 0)
      Map.erase({Begin, End});
    else
      Map.assign({Begin, End}, Value);
    std::fill(Expected.begin() + Begin, Expected.begin() + End, Value);

    ASSERT_EQ(Map.bytes(), Expected.size() - std::ranges::count(Expected, 0));
    for (uintptr_t At = 0; At < Expected.size(); ++At)
      ASSERT_EQ(Map.firstIn({At, At + 1}).value_or(RangeMap::Entry()).Value,
                Expected[At]);
  }
  Map.clear();
  EXPECT_FALSE(Map.firstIn({0, UINTPTR_MAX}));
}

} // namespace
} // namespace heapprof::rt
