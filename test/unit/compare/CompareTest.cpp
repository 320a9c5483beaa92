//===- CompareTest.cpp - Tests of diff and check --------------------------===//

#include "profile/model/ProfileBuilder.h"
#include "profile/model/Units.h"
#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/compare/Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <numeric>
#include <random>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;
using heapprof::test::call;
using heapprof::test::contains;

namespace {

struct Site {
  /// Innermost first.
  std::vector<SourceFrame> Stack;
  uint64_t Size = 8;
  uint64_t Count = 1;
  uint64_t Accesses = 0;
};
using Sites = std::vector<Site>;

} // namespace

static SourceFrame at(std::string Function, uint32_t Line) {
  return call(std::move(Function), "app.c", Line);
}

static View makeView(const Sites &All,
                     const Run &R = {.CountsAccesses = true}) {
  ProfileBuilder Builder;
  std::vector<Context> Contexts;
  for (const Site &S : All) {
    Context &C = Contexts.emplace_back();
    for (const SourceFrame &F : reverse(S.Stack))
      C.Leaf = Builder.addNode(
          {C.Leaf, Builder.addFrame({.Function = Builder.addString(F.Function),
                                     .File = Builder.addString(F.File),
                                     .Line = F.Line,
                                     .Column = F.Column})});
    C.Stats.Allocations = S.Count;
    C.Stats.Bytes = S.Count * S.Size;
    C.Stats.Size = {S.Size, S.Size};
    C.Stats.Accesses = {S.Accesses, {}};
    C.Stats.Unmeasured = R.Unmeasured;
  }
  cantFail(Builder.addRuns(R, Contexts));
  return cantFail(View::create(std::move(Builder).finish()));
}

/// The bytes before and after of each context that is not unchanged.
static std::string changes(const Sites &Before, const Sites &After) {
  const View Views[] = {makeView(Before), makeView(After)};
  const Side Base(Views[0], "base");
  const Side New(Views[1], "new");
  const Comparison Both(Base, New);
  const Cost &Bytes = *findCost("bytes");
  SmallVector<std::string> Found;
  CostValue Sum = 0;
  for (const Match *M : Both.rank(Bytes)) {
    const Change C = Both.changeOf(Bytes, *M);
    Sum += C.delta().value_or(0);
    if (Both.statusOf(*M) != Status::Unchanged)
      Found.push_back(formatInteger(C.Base.value_or(Amount()).Sum) + ">" +
                      formatInteger(C.New.value_or(Amount()).Sum));
  }
  EXPECT_EQ(Both.total(Bytes).delta(), Sum);
  return join(Found, " ");
}

/// Calls on consecutive lines of one function.
static Sites inARow(ArrayRef<uint64_t> Sizes) {
  Sites Row;
  for (uint64_t Size : Sizes)
    Row.push_back({{at("f", Row.size() + 1)}, Size});
  return Row;
}

TEST(MatchTest, AnAddedCallShiftsNoOther) {
  EXPECT_EQ(changes(inARow({10, 20}), inARow({99, 10, 20})), "0>99");
  EXPECT_EQ(changes(inARow({10, 20, 30}), inARow({10, 30})), "20>0");
  EXPECT_EQ(changes({{{at("f", 1)}, 16, 10}},
                    {{{at("f", 1)}, 99, 10}, {{at("f", 2)}, 16, 20}}),
            "0>990 160>320");
  EXPECT_EQ(changes({{{at("f", 1)}, 16, 1, 7}},
                    {{{at("f", 1)}, 16, 1, 0}, {{at("f", 2)}, 16, 1, 7}}),
            "0>16");
}

TEST(MatchTest, UnmovedCallsStayThemselves) {
  EXPECT_EQ(changes(inARow({10, 20, 40}), inARow({20, 40, 80})),
            "40>80 20>40 10>20");
}

TEST(MatchTest, CallsMayChangePlaces) {
  EXPECT_EQ(changes(inARow({10, 20}), {{{at("f", 5)}, 20}, {{at("f", 6)}, 10}}),
            "");
}

TEST(MatchTest, CopesWithHugeFunctionsAndStacks) {
  std::vector<uint64_t> Sizes(20000);
  std::iota(Sizes.begin(), Sizes.end(), 10);
  const Sites Before = inARow(Sizes);
  Sizes.insert(Sizes.begin(), 5);
  EXPECT_EQ(changes(Before, inARow(Sizes)), "0>5");
  EXPECT_EQ(changes({{std::vector(100000, at("f", 1)), 1}},
                    {{std::vector(100001, at("f", 2)), 2}}),
            "1>2");
}

TEST(MatchTest, IgnoresWhatARebuildRenames) {
  for (auto [Old, New] : {std::pair("f", "f.llvm.123"),
                          {"f.part.0", "f.cold"},
                          {"_Z1fv.llvm.1", "_Z1fv.llvm.2"},
                          {"_Z1fi", "_Z1fl"},
                          {"_ZZ4mainENK3$_0clEv", "_ZZ4mainENK3$_7clEv"},
                          {"_ZZ1fvENKUlvE_clEv", "_ZZ1fvENKUlvE0_clEv"}})
    EXPECT_EQ(changes({{{call(Old, "/a/x.c", 1)}, 1}},
                      {{{call(New, "/b/y.c", 9)}, 2}}),
              "1>2")
        << New;
  EXPECT_EQ(changes({{{at("f1", 1)}, 1}}, {{{at("f2", 1)}, 2}}), "0>2 1>0");
}

TEST(MatchTest, KeepsStaticFunctionsOfOneNameApart) {
  EXPECT_EQ(
      changes({{{call("f", "/old/a/x.c")}, 1}, {{call("f", "/old/b/x.c")}, 9}},
              {{{call("f", "/new/a/x.c")}, 9}, {{call("f", "/new/b/x.c")}, 2}}),
      "1>9 9>2");
}

TEST(MatchTest, LooksPastLibrariesAndRenamedCallers) {
  const SourceFrame Library = call("grow", "/usr/include/c++/12/vector");
  EXPECT_EQ(changes({{{Library, at("f", 1)}, 1}, {{Library, at("f", 2)}, 5}},
                    {{{at("f", 1)}, 2}, {{at("f", 2)}, 5}}),
            "1>2");
  const Sites Before = {{{at("f", 1), at("old", 5)}, 1}};
  EXPECT_EQ(changes(Before, {{{at("f", 1), at("new", 5)}, 1}}), "");
  EXPECT_EQ(changes(Before, {{{at("f", 1), at("new", 5)}, 2}}), "0>2 1>0");
}

TEST(MatchTest, RandomProfilesAddUpAndEqualThemselvesMoved) {
  for (unsigned Seed = 0; Seed != 100; ++Seed) {
    std::mt19937 Random(Seed);
    auto Make = [&] {
      Sites All(30);
      for (Site &S : All) {
        S.Size = 1 + (Random() % 4);
        for (size_t Depth = Random() % 4; Depth != 0; --Depth)
          S.Stack.push_back(at("f" + utostr(Random() % 3), 1 + (Random() % 4)));
      }
      return All;
    };
    const Sites Original = Make();
    EXPECT_NE(changes(Original, Make()), "");
    Sites Moved = Original;
    for (Site &S : Moved)
      for (SourceFrame &F : S.Stack)
        F.Line *= 2;
    EXPECT_EQ(changes(Original, Moved), "") << Seed;
  }
}

/// "ok", "broken" or the error.
static std::string judge(StringRef Text, const View &After,
                         const View *Before = nullptr) {
  Expected<Budget> B =
      Budget::parse(Before ? BudgetKind::MaxGrowth : BudgetKind::Max, Text);
  if (!B)
    return toString(B.takeError());
  const Side Base(Before ? *Before : After, "base");
  const Side New(After, "new");
  Expected<std::vector<Verdict>> Verdicts =
      checkBudgets(*B, Before ? &Base : nullptr, New);
  if (!Verdicts)
    return toString(Verdicts.takeError());
  EXPECT_EQ(Verdicts->front().Broken, !Verdicts->front().Culprits.empty());
  return Verdicts->front().Broken ? "broken" : "ok";
}

TEST(BudgetTest, ReadsUnits) {
  for (auto [Text, Value] : {std::pair<StringRef, uint64_t>("peak=0", 0),
                             {"peak=64MiB", 64 << 20},
                             {"bytes=1.5GB", 1500000000},
                             {"leaked=2 KiB", 2048},
                             {"allocations=10k", 10000},
                             {"lifetime=2ms", 2000000},
                             {"accesses=18446744073709551615", UINT64_MAX}}) {
    const Budget B = cantFail(Budget::parse(BudgetKind::Max, Text));
    EXPECT_EQ(B.Limit.value(*B.By), Value) << Text.str();
  }
}

TEST(BudgetTest, RefusesBadValues) {
  const View V = makeView(inARow({1}));
  for (auto [Text, Why] : {std::pair("peak", "expected COST=VALUE"),
                           {"peek=1", "unknown cost"},
                           {"peak=", "expected a number"},
                           {"peak=nan", "expected a number"},
                           {"peak=1,000", "expected a number"},
                           {"peak=1.2.3kB", "expected a number"},
                           {"peak=1.000", "needs a unit"},
                           {"peak=-1", "negative"},
                           {"peak=10k", "ambiguous"},
                           {"peak=1Mb", "unit cannot be"},
                           {"peak=5%", "unit cannot be"},
                           {"lifetime=1m", "unit cannot be"},
                           {"allocations=1KiB", "unit cannot be"},
                           {"peak=16777216TiB", "too large"},
                           {"peak=18446744073709551616", "too large"}})
    EXPECT_TRUE(contains(judge(Text, V), Why));
  EXPECT_TRUE(contains(judge("peak=0.05", V, &V), "ambiguous"));
}

TEST(BudgetTest, IsExactAtTheBoundary) {
  constexpr uint64_t Huge = 10000000000000000000U;
  const View Base = makeView(inARow({Huge}));
  const View Equal = makeView(inARow({Huge + (Huge / 1000)}));
  const View Over = makeView(inARow({Huge + (Huge / 1000) + 1}));
  EXPECT_EQ(judge("bytes=0.1%", Equal, &Base), "ok");
  EXPECT_EQ(judge("bytes=0.1%", Over, &Base), "broken");
  EXPECT_EQ(judge("bytes=10010000TB", Equal), "ok");
  EXPECT_EQ(judge("bytes=10010000TB", Over), "broken");

  const View Sparse = makeView({{{at("f", 1)}, 10, 1, 1}});
  const View Dense = makeView({{{at("f", 1)}, 10, 1, 3}});
  EXPECT_EQ(judge("density=0.3", Dense), "ok");
  EXPECT_EQ(judge("density=0.299999999", Dense), "broken");
  EXPECT_EQ(judge("density=200%", Dense, &Sparse), "ok");
  EXPECT_EQ(judge("density=199.999%", Dense, &Sparse), "broken");

  const View Empty = makeView({});
  EXPECT_EQ(judge("bytes=0%", Empty, &Empty), "ok");
  EXPECT_EQ(judge("bytes=999999%", Dense, &Empty), "broken");
  EXPECT_TRUE(contains(judge("lifetime=1s", Empty), "nothing was allocated"));
}

TEST(BudgetTest, NeverPassesWhatWasNotMeasured) {
  const View Full = makeView(inARow({1}));
  const View Live = makeView(inARow({1}), {.Unmeasured = ~Measure::Leaks});
  for (const Cost &By : allCosts()) {
    const std::string Text = (By.Name + "=100").str();
    const bool Has = By.Name == "leaked";
    EXPECT_TRUE(contains(judge(Text, Live), Has ? "ok" : "measured by 'new'"));
    EXPECT_TRUE(
        contains(judge(Text, Full, &Live), Has ? "ok" : "measured by 'base'"));
  }
}

TEST(ComparisonReportTest, KeepsTextAsTextAndSaysWhatItLacks) {
  const std::string Hostile = "\x1b[2J\n\"\xff" + std::string(100000, '<');
  const View Before = makeView({}, {.PeakBytes = 5, .Estimated = true});
  const View After = makeView({{{call(Hostile, "\x1b\n\xff.c")}, 3}});
  const Side Base(Before, "\x1b\xff");
  const Side New(After, "new");
  const Comparison Both(Base, New);
  const DiffReport Report = {Both, *findCost("bytes"), std::nullopt,
                             listNotes(&Base, New, {})};
  std::string Text;
  raw_string_ostream OS(Text);
  writeText(OS, Report);
  EXPECT_EQ(Text.find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_LT(Text.size(), 2000U);
  EXPECT_TRUE(contains(Text, "not measured"));
  EXPECT_TRUE(contains(Text, "the baseline are estimates"));
  EXPECT_TRUE(contains(Text, "-5 B belongs to no context"));

  Text.clear();
  writeJson(OS, Report);
  EXPECT_TRUE(expectedToOptional(json::parse(Text)));
  EXPECT_TRUE(
      contains(Text, R"("accesses": {"base":null,"new":0,"delta":null})"));
}
