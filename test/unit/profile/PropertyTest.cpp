//===- PropertyTest.cpp - Seeded random merges ----------------------------===//

#include "profile/io/MergedFile.h"
#include "test/unit/profile/TestProfiles.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

namespace {

/// Draws from small sets, so that stacks, copies and peaks often coincide.
// NOLINTNEXTLINE(misc-multiple-inheritance): how GoogleTest adds parameters.
class Property : public ProfileTest, public testing::WithParamInterface<int> {
protected:
  void SetUp() override {
    ProfileTest::SetUp();
    Symbols.Special[0x12] = {call("f1", "app.c", 1), call("f2", "app.c", 2)};
    Symbols.Special[0x22] = {call("_Znwm")};
    Symbols.Special[0x32] = {};
    for (uint64_t Id = 1; Id <= 8; ++Id) {
      Runs.push_back(randomRun(Id));
      Paths.push_back(save(Runs.back()));
    }
  }

  uint64_t below(uint64_t Limit) { return Random() % Limit; }

  void addRandomContext(RawWriter &Raw) {
    std::vector<uint64_t> Stack(below(4));
    for (uint64_t &Address : Stack) {
      Address = (1 + below(3)) << 4;
      Address += below(3);
    }
    uint64_t Count = below(5);
    raw::Context &C = Raw.add(Stack, Count, uint64_t{1} << below(40));
    C.Flags = below(4);
    C.Accesses = below(1000);
    if (Count == 0)
      return;
    for (raw::Range *Values : {&C.ObjectAccesses, &C.LifetimeNs}) {
      Values->Min = below(100);
      Values->Max = Values->Min + below(100);
    }
    C.LifetimeNsLow = below(2) ? below(1000) : Random();
    for (uint64_t *Objects :
         {&C.Overlaps, &C.Migrated, &C.Temporary, &C.LeakedObjects})
      *Objects = below(Count);
    C.LeakedBytes = C.LeakedObjects * C.Size.Min;
    C.BytesAtPeak = below(2);
    Raw.Run.PeakBytes += C.BytesAtPeak;
  }

  void addRandomUsage(RawWriter &Raw) {
    const raw::Context &C = Raw.Contexts.back();
    const bool Mixed = below(20) == 0;
    std::vector<raw::Stretch> Counts(Mixed ? 0 : below(5));
    for (raw::Stretch &S : Counts)
      S = {below(4), below(3), below(2)};
    const uint64_t Touched = below(C.Bytes + 1);
    raw::Usage &U = Raw.addUsage({below(99), below(99), Touched, Touched / 2,
                                  C.Accesses / 2 * below(2), below(2)},
                                 Counts);
    U.Shared = {below(99), below(99), U.Totals.Read / 2, U.Totals.Written / 3};
    if (Mixed)
      U.Flags = raw::Usage::NoOffsets;
    else if (below(8) != 0)
      U.Type = Raw.addType(16, below(8) != 0 ? R"({"name": "A"})" : "");
  }

  RawWriter randomRun(uint64_t Id) {
    RawWriter Raw(Id);
    Raw.Run.Id[1] = Random();
    Raw.Run.Pid = below(3);
    Raw.Run.Rank = static_cast<int64_t>(below(3)) - 1;
    Raw.Run.DurationNs = below(2) ? below(2000) : Random();
    Raw.Run.Flags = below(10) == 0 ? 0 : Raw.Run.Flags;
    const bool HasDetail = below(2) != 0;
    for (uint64_t Left = below(20); Left != 0; --Left) {
      addRandomContext(Raw);
      if (HasDetail)
        addRandomUsage(Raw);
    }
    return Raw;
  }

  std::mt19937_64 Random{static_cast<uint64_t>(GetParam())};
  std::vector<RawWriter> Runs;
  std::vector<std::string> Paths;
};

TEST_P(Property, AProfileSurvivesItsFile) {
  Profile P = load(Paths);
  EXPECT_EQ(cantFail(decodeMergedFile(cantFail(encodeWithPlan(P)))), P);
  EXPECT_EQ(load({save(P)}), P);
}

TEST_P(Property, OrderAndGroupingDoNotChangeAByte) {
  const std::string Flat = cantFail(encodeWithPlan(load(Paths)));
  Profile Group;
  do {
    std::ranges::shuffle(Paths, Random);
    size_t Size = 1 + below(std::min<size_t>(Paths.size(), 3));
    Group = load(ArrayRef(Paths).take_back(Size));
    Paths.resize(Paths.size() - Size);
    Paths.push_back(save(Group));
  } while (Paths.size() > 1);
  EXPECT_EQ(cantFail(encodeWithPlan(Group)), Flat);
}

TEST_P(Property, EachStackGetsTheSumOfItsRawContexts) {
  // By stack and truncation: allocations, bytes, temporary, migrated, leaked.
  using Sums = std::map<std::pair<std::string, bool>, std::array<uint64_t, 5>>;
  auto Add = [](auto &Sum, const auto &C) {
    for (auto [Total, Value] :
         zip_equal(Sum, std::array{C.Allocations, C.Bytes, C.Temporary,
                                   C.Migrated, C.LeakedBytes}))
      Total += Value;
  };
  Sums Expected;
  for (const RawWriter &Raw : Runs) {
    for (const raw::Context &C : Raw.Contexts) {
      std::vector<std::string> Names;
      for (uint32_t Id = C.Leaf; Id != 0; Id = Raw.Nodes[Id - 1].Caller) {
        auto Chain = Symbols.symbolize({}, Raw.Nodes[Id - 1].Address);
        Chain.resize(std::max<size_t>(Chain.size(), 1));
        for (const SourceFrame &F : Chain)
          if (!Names.empty() || F.Function != "_Znwm")
            Names.push_back(F.Function.empty() ? "?" : F.Function);
      }
      Add(Expected[{join(Names, " "), C.Flags & raw::Context::Truncated}], C);
    }
  }

  Profile P = load(Paths);
  P.Strings[NoString] = "?";
  Sums Actual;
  uint64_t BytesAtPeak = 0;
  for (const Context &C : P.Contexts) {
    Add(Actual[{functions(P, C), C.Kind == StackKind::Truncated}], C.Stats);
    BytesAtPeak += C.Stats.BytesAtPeak;
  }
  EXPECT_EQ(Actual, Expected);
  EXPECT_EQ(P.Contexts.size(), Expected.size());
  EXPECT_EQ(BytesAtPeak, P.totals().PeakBytes);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Property, testing::Range(0, 40));

} // namespace
