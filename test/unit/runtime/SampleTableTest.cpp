//===- SampleTableTest.cpp - The live objects of a sampled run ------------===//

#include "runtime/tracking/SampleTable.h"

#include <gtest/gtest.h>
#include <map>
#include <memory>
#include <random>

namespace heapprof::rt {

TEST(SampleTable, AgreesWithAnOrderedMap) {
  // The addresses straddle two regions.
  constexpr uintptr_t Span = 16 * SampleTable::PageSize;
  constexpr uintptr_t First = (5 * RegionSize) - (Span / 2);
  const auto Table = std::make_unique<SampleTable>();
  Table->start();
  std::map<uintptr_t, Sample *> Model;
  const auto Covering = [&](uintptr_t Address) -> Sample * {
    const auto After = Model.upper_bound(Address);
    Sample *Last = After == Model.begin() ? nullptr : std::prev(After)->second;
    return Last && Address < Last->End ? Last : nullptr;
  };

  std::mt19937 Random(1); // NOLINT(*-random-generator-seed,cert-*)
  for (int Step = 0; Step < 50000; ++Step) {
    const uintptr_t Address = First + alignDown(Random() % Span, 8);
    Sample *Known = Covering(Address);
    ASSERT_EQ(Table->covering(Address), Known);
    ASSERT_EQ(Table->find(Address), Model.contains(Address) ? Known : nullptr);
    if (Known) {
      ASSERT_EQ(Table->find(Known->Record.Address), Known);
      ASSERT_EQ(Table->covering(Known->End - 1), Known);
      Model.erase(Known->Record.Address);
      Table->erase(*Known);
      continue;
    }
    const auto Next = Model.upper_bound(Address);
    Sample &New = Table->reserve(Address);
    New.Record.Address = Address;
    New.Record.Account = 1;
    New.End = std::min<uintptr_t>(
        Address + 1 +
            (Random() % (Step % 8 == 0 ? 3 * SampleTable::PageSize : 100)),
        Next == Model.end() ? UINTPTR_MAX : Next->first);
    Table->insert(New);
    Model[Address] = &New;
  }

  size_t Live = 0;
  Table->forEach([&](const Sample &Each) { Live += Each.Record.Account; });
  EXPECT_EQ(Live, Model.size());
  for (const auto &[Address, Each] : Model)
    Table->erase(*Each);
  for (uintptr_t Address = First; Address < First + (2 * Span); Address += 8)
    ASSERT_FALSE(Table->mayCover(Address));
  EXPECT_TRUE(Table->hasHadObjectsNear({First, First + Span}));
  EXPECT_FALSE(Table->hasObjectIn({First, First + Span}));
}

} // namespace heapprof::rt
