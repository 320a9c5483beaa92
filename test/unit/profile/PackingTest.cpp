//===- PackingTest.cpp - The packed form of a raw file's tables -----------===//

#include "format/Packing.h"

#include "gtest/gtest.h"
#include <array>
#include <vector>

using namespace heapprof::raw::packing;

using Words = std::array<uint64_t, 5>;
using Bytes = std::vector<uint8_t>;

static Bytes packed(const Words &Element, const Words &Last) {
  char Out[maxPackedSize(Words().size())];
  return {Out, pack(Element, Last.data(), Out)};
}

TEST(Packing, EachWordTakesItsShortestCode) {
  // Unchanged, repeated, a literal 3, a difference of -2, and a literal 300.
  EXPECT_EQ(packed({70, 70, 3, 998, 300}, {70, 1, 500, 1000, 0}),
            (Bytes{0b11'10'01'00, 3, 3, 0b10, 0xac, 0x02}));
}

TEST(Packing, ExtremesComeBackAndNoShorterInputDoes) {
  const uint64_t Values[] = {
      0, 1, 127, 128, INT64_MAX, uint64_t{1} << 63, UINT64_MAX};
  for (const uint64_t A : Values)
    for (const uint64_t B : Values) {
      const Words Last = {A, B, A, 0, B};
      const Words Element = {B, B, A, A, ~B};
      const Bytes All = packed(Element, Last);
      for (size_t Size = 0; Size <= All.size(); ++Size) {
        std::span<const uint8_t> In(All.data(), Size);
        Words Found = Last;
        ASSERT_EQ(unpack(In, Found), Size == All.size());
        ASSERT_TRUE(Size != All.size() || (Found == Element && In.empty()));
      }
    }
}

TEST(Packing, ANumberHasAtMost64Bits) {
  Bytes TooLarge(9, 0xff);
  TooLarge.push_back(2);
  std::span<const uint8_t> In = TooLarge;
  EXPECT_FALSE(takeNumber(In));
}
