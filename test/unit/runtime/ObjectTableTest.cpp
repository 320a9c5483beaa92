//===- ObjectTableTest.cpp - Tests of the side table ----------------------===//

#include "runtime/tracking/ObjectTable.h"

#include "gtest/gtest.h"
#include <map>
#include <random>

using namespace heapprof::rt;

static auto fieldsOf(const Object &O) {
  return std::tuple(O.Address, O.Size, O.Born, O.Account,
                    O.Cpu % (1U << Object::CpuBits), O.UsesSlack);
}

TEST(ObjectTable, KeepsTightlyPackedObjectsAcrossARegionBoundary) {
  std::mt19937_64 Random(1);
  ObjectTable Table;
  Table.start();
  Table.allowDenseObjects();
  std::map<uintptr_t, Object> Model;
  for (uintptr_t Address = (5 * RegionSize) - 100000; Model.size() < 3000;) {
    const Object New = {Address,
                        Random() % (Random() % 2 == 0 ? 300 : 40),
                        Random() >> (64 - Object::TimeBits),
                        static_cast<uint32_t>(
                            1 + (Random() % ((1U << Object::AccountBits) - 1))),
                        static_cast<uint32_t>(Random()),
                        Random() % 2 == 0};
    ASSERT_FALSE(Table.placeFor(Address, New.Size).isTaken());
    Table.placeFor(Address, New.Size).fill(New);
    Model[Address] = New;
    Address += std::max<size_t>(8, (New.Size + 7) / 8 * 8);
  }

  size_t Visited = 0;
  Table.forEachPage([&](const ObjectTable::Page &Records) {
    Records.forEachObject([&](const Object &Live) {
      EXPECT_EQ(fieldsOf(Live), fieldsOf(Model.at(Live.Address)));
      ++Visited;
    });
  });
  EXPECT_EQ(Visited, Model.size());

  for (const auto &[Address, Expected] : Model) {
    EXPECT_EQ(Table.find(Address + 8).has_value(), Model.contains(Address + 8));
    EXPECT_EQ(fieldsOf(Table.take(Address).value_or(Object())),
              fieldsOf(Expected));
    EXPECT_FALSE(Table.take(Address));
  }
}

TEST(ObjectTable, KeepsAHugeSizeInARegionsLastRecord) {
  ObjectTable Table;
  Table.start();
  const Object Huge = {RegionSize - 16, uint64_t{1} << 45, 0, 1, 0, false};
  Table.placeFor(Huge.Address, Huge.Size).fill(Huge);
  EXPECT_EQ(Table.find(Huge.Address).value_or(Object()).Size, Huge.Size);
  EXPECT_FALSE(Table.find(RegionSize + 16));
}

TEST(Object, AgeSurvivesWrappingAndSkewOfTheClock) {
  constexpr uint64_t Wrap = uint64_t{1} << Object::TimeBits;
  const Object Old = {0, 0, Wrap - 10, 1, 0, false};
  EXPECT_EQ(Old.ageAt(Wrap + 5), 15U);
  EXPECT_EQ(Old.ageAt(Wrap - 12), 0U);
}
