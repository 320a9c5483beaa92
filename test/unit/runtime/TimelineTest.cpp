//===- TimelineTest.cpp - The series against a simple model ---------------===//

#include "runtime/tracking/Timeline.h"

#include <gtest/gtest.h>
#include <random>
#include <vector>

using namespace heapprof::rt;

namespace {

struct Change {
  uint64_t Time;
  int64_t Live;
};

} // namespace

/// The most bytes live at any moment in [Begin, End).
static int64_t highestIn(const std::vector<Change> &Changes, uint64_t Begin,
                         uint64_t End) {
  int64_t Most = 0;
  for (const Change &C : Changes)
    if (C.Time < End)
      Most = C.Time < Begin ? C.Live : std::max(Most, C.Live);
  return Most;
}

namespace {

TEST(Timeline, EachIntervalHoldsItsExactMaximum) {
  for (unsigned Seed = 0; Seed < 50; ++Seed) {
    std::mt19937_64 Random(Seed);
    Timeline::restartShared(0);
    Timeline Own;
    std::vector<Change> Changes = {{0, 0}};
    for (unsigned Step = 0; Step < 1000; ++Step) {
      const Change Last = Changes.back();
      const Change Next = {Last.Time +
                               (Random() >> (63 - (Random() % (Seed + 1)))),
                           static_cast<int64_t>(Random() % 100000)};
      Own.note(Next.Time, Next.Live, Next.Live - Last.Live);
      Changes.push_back(Next);
    }

    Series All = Timeline::shared();
    const uint64_t End =
        All.extend(Changes.back().Time * (1 + (Seed % 3)), Changes.back().Live);
    Own.addTo(All);
    const uint64_t Width = End / All.intervals().size();
    for (size_t Index = 0; Index < All.intervals().size(); ++Index)
      ASSERT_EQ(All.intervals()[Index],
                highestIn(Changes, Index * Width, (Index + 1) * Width))
          << "seed " << Seed << ", interval " << Index;
  }
}

} // namespace
