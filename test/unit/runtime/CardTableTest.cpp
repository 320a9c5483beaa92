//===- CardTableTest.cpp - Tests of the card table ------------------------===//

#include "runtime/support/CardTable.h"

#include "gtest/gtest.h"
#include <random>
#include <set>

using namespace heapprof::rt;

TEST(CardTable, FindsWhatASetOfCardsDoes) {
  constexpr size_t CardSize = CardTable::CardSize;
  std::mt19937_64 Random(1);
  CardTable Table;
  Table.start();
  std::set<uintptr_t> Marked;
  for (int Step = 0; Step < 20000; ++Step) {
    const uintptr_t Begin = RegionSize + (Random() % (3 * RegionSize));
    const uintptr_t End = Begin + (Random() % (uint64_t{1} << (Random() % 27)));
    if (Step % 4 != 0) {
      EXPECT_EQ(Table.mark(Begin, 2), Marked.insert(Begin / CardSize).second);
    } else {
      Table.unmarkWithin({Begin, End});
      std::erase_if(Marked, [&](uintptr_t Card) {
        return Card * CardSize >= Begin && (Card + 1) * CardSize <= End;
      });
    }
    const uintptr_t From = Random() % End;
    const auto First = Marked.lower_bound(From / CardSize);
    ASSERT_EQ(Table.next({From, End}),
              First == Marked.end() ? End
                                    : std::clamp(*First * CardSize, From, End));
  }
}
