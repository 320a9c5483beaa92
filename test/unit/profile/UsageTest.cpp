//===- UsageTest.cpp - The figures of detail mode -------------------------===//

#include "profile/analysis/StructView.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/io/Container.h"
#include "profile/io/MergedFile.h"
#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/text/TextReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

using Shape = ObjectType::Shape;

constexpr const char *Pair = R"({"name": "Pair", "fields": [
    {"name": "tag", "type": "char", "offset": 0, "size": 1},
    {"name": "value", "type": "int", "offset": 4, "size": 4}]})";

static_assert(sizeof(Figures::Detail) == sizeof(void *),
              "a context without detail should pay only for a pointer");

/// Two objects of 8 bytes. A null \p Layout leaves them without a type.
static RawWriter makeRun(uint64_t Id, const char *Layout,
                         ArrayRef<raw::Stretch> Counts = {{4, 3, 1}}) {
  RawWriter Raw(Id);
  Raw.add({0x10}, 2, 8).Accesses = 4;
  Raw.addUsage({12, 4, 8, 2, 0, 0}, Counts).Type =
      Layout ? Raw.addType(8, Layout) : raw::String();
  return Raw;
}

/// Each as "kind offset+size reads/writes", with a * if it overlaps.
static std::string rowsOf(const Profile &P) {
  SmallVector<std::string> Rows;
  for (const StructRow &Row : StructView(*P.Contexts[0].Stats.Detail).Rows)
    Rows.push_back(
        formatv("{0}{1} {2}+{3} {4}",
                Row.Member ? Row.Member->Name : toString(Row.What),
                Row.Overlaps ? "*" : "", Row.Offset, Row.Size,
                Row.Use ? utostr(Row.Use->Reads) + "/" + utostr(Row.Use->Writes)
                        : "?"));
  return join(Rows, ", ");
}

static std::string render(decltype(writeTextReport) Write, const Profile &P) {
  std::string Text;
  raw_string_ostream OS(Text);
  Write(OS, cantFail(View::create(P)), {*findCost("bytes"), std::nullopt});
  return Text;
}

namespace {

class Detail : public ProfileTest {
protected:
  template <typename... Runs> Profile merge(const Runs &...Raw) {
    return load({save(load({save(Raw)...}))});
  }
  testing::AssertionResult refuses(const auto &Input, StringRef Cause) {
    return contains(loadError({save(Input)}), Cause);
  }
};

TEST_F(Detail, OffsetsAddUpWhereverTheirStretchesEnd) {
  const Profile P =
      merge(makeRun(1, nullptr, {{2, 1, 0}, {2, 2, 0}}),
            makeRun(2, nullptr, {{2, 1, 0}, {3, 0, 0}, {1, 0, 7}}));
  EXPECT_EQ(rowsOf(P), "range 0+4 2/0, range 4+1 0/0, range 5+1 0/7, "
                       "range 6+2 0/0");
  const Figures &F = P.Contexts[0].Stats;
  EXPECT_EQ(static_cast<const UsageTotals &>(*F.Detail),
            (UsageTotals{4, 32, 8, 0, 24, 8, 16, 4, 0}));
  EXPECT_TRUE(F.hasFullDetail());
}

TEST_F(Detail, CountsOfDifferentTypesNeverMix) {
  EXPECT_EQ(rowsOf(merge(makeRun(1, Pair), makeRun(2, Pair))),
            "tag 0+1 6/2, hole 1+3 6/2, value 4+4 0/0");
  for (const char *Other : {R"({"name": "long"})", "", {}}) {
    const Profile P =
        merge(makeRun(1, Pair), makeRun(2, Other), makeRun(3, Pair));
    const Usage &U = *P.Contexts[0].Stats.Detail;
    EXPECT_EQ(describeType(U), "several types");
    EXPECT_EQ(rowsOf(P), "");
    EXPECT_EQ(U.Read, 36U);
  }
}

TEST_F(Detail, AFileHoldsEachTypeOnce) {
  RawWriter Second = makeRun(2, Pair);
  Second.Nodes[0].Address = 0x20;
  const Profile P = load({save(makeRun(1, Pair)), save(Second)});
  ASSERT_EQ(P.Contexts.size(), 2U);
  const std::string Payload =
      cantFail(unpackContainer(cantFail(encodeWithPlan(P))));
  EXPECT_EQ(StringRef(Payload).count(Pair), 1U);
}

TEST_F(Detail, UnionsOverlapAndPaddingEndsTheType) {
  const char *Layout = R"({"fields": [{"name": "a", "offset": 0, "size": 4},
      {"name": "b", "offset": 0, "size": 1},
      {"name": "c", "offset": 4, "size": 1, "bits": 3},
      {"name": "rest", "offset": 8, "size": 0}]})";
  EXPECT_EQ(rowsOf(merge(makeRun(1, Layout, {{1, 2, 0}, {3, 5, 1}}))),
            "a* 0+4 5/1, b* 0+1 2/0, c 4+1 0/0, hole 5+3 0/0, rest 8+0 ?");
  EXPECT_EQ(rowsOf(merge(makeRun(
                1, R"({"fields": [{"name": "a", "offset": 0, "size": 5}]})"))),
            "a 0+5 3/1, padding 5+3 0/0");
}

TEST_F(Detail, OffsetsPastTheLimitsAreNotMeasured) {
  RawWriter Raw(1);
  Raw.add({0x10}, 1, 100000);
  Raw.addUsage({}, {{8, 1, 1}});
  EXPECT_EQ(rowsOf(merge(Raw)),
            "range 0+8 1/1, range 8+1016 0/0, range 1024+98976 ?");
  constexpr StringLiteral Large =
      R"({"fields": [{"name": "a", "offset": 0, "size": 8},
                     {"name": "b", "offset": 8, "size": 99992}]})";
  Raw.Usages[0].Type = Raw.addType(100000, Large);
  EXPECT_EQ(rowsOf(merge(Raw)), "a 0+8 1/1, b 8+99992 ?");
  Raw.Usages[0] = {{}, Raw.addType(100000, Large, Shape::Array), 0, 0, {}};
  Raw.Stretches.clear();
  EXPECT_EQ(rowsOf(merge(Raw)), "a 0+8 ?, b 8+99992 ?");
}

TEST_F(Detail, PlainRunsMakeItPartial) {
  RawWriter Plain(2);
  Plain.add({0x10}, 3, 8).Accesses = 9;
  const Profile P = merge(makeRun(1, Pair), Plain);
  EXPECT_EQ(rowsOf(P), "tag 0+1 3/1, hole 1+3 3/1, value 4+4 0/0");
  EXPECT_TRUE(contains(render(writeTextReport, P), "covers 2 of 5 objects"));

  RawWriter Child(3);
  Child.add({0x10}, 0, 0).Accesses = 9;
  EXPECT_TRUE(contains(render(writeTextReport, merge(makeRun(1, Pair), Child)),
                       "lacks the runs without detail"));
}

TEST_F(Detail, AccessesToPoolsCountOnceAmongPlainRuns) {
  RawWriter Detailed = makeRun(1, nullptr);
  RawWriter Plain(2);
  Plain.add({0x10}, 2, 8).Accesses = 4 + 50;
  for (RawWriter *Raw : {&Detailed, &Plain})
    Raw->add({0x20}, 1, 4).Flags = raw::Context::Pool;
  Detailed.Contexts[1].Accesses = 50;
  Detailed.addUsage({50, 0, 1, 0, 0, 0});
  EXPECT_EQ(merge(Detailed).totals().Accesses, 54U);
  EXPECT_EQ(merge(Detailed).Runs[0].Sum.Accesses, 54U);
  EXPECT_TRUE(merge(Detailed).PoolContexts[0].Stats.hasFullDetail());
  EXPECT_EQ(merge(Detailed, Plain).totals().Accesses, 108U);

  // Plain code may have used the pool's objects, at the arena's expense.
  Detailed.Usages[0].Totals.PlainAccesses = 1;
  EXPECT_FALSE(merge(Detailed).PoolContexts[0].Stats.hasFullDetail());
}

TEST_F(Detail, AnArenaIsAsHotAsItsPoolObjects) {
  RawWriter Raw(1);
  for (const uint64_t Size : {4096, 8192}) {
    Raw.add({Size << 4}, 1000, Size).Accesses = 1;
    Raw.addUsage({}).Shared.PoolAccesses = Size == 4096 ? 1000000000 : 0;
  }
  const Profile P = merge(Raw);
  const Classifier Classes(P);
  ASSERT_EQ(P.Contexts.size(), 2U);
  for (const Context &C : P.Contexts)
    EXPECT_EQ(Classes.hotness(C.Stats),
              C.Stats.Size.Max == 4096 ? Hotness::Hot : Hotness::Cold);
}

TEST_F(Detail, ATypeAddsUpItsObjectsAndItsArrays) {
  RawWriter Raw = makeRun(1, Pair);
  Raw.add({0x20}, 1, 80);
  Raw.addUsage({}, {{8, 10, 0}}).Type = Raw.addType(8, Pair, Shape::Array);
  const View V = cantFail(View::create(merge(Raw)));
  const std::vector<TypeUsage> Types = sumByType(V);
  ASSERT_EQ(Types.size(), 1U);
  EXPECT_EQ(Types[0].Elements, 12U);
  EXPECT_EQ(Types[0].Sum.Detail->Offsets.stretches(),
            ArrayRef<OffsetCounts::Stretch>({{4, 13, 1}, {8, 10, 0}}));
}

TEST_F(Detail, NamesStayText) {
  const std::string Name =
      "=\\u001b[31m\\n\\\",\xff</script>" + std::string(100000, 'x');
  const std::string Layout =
      R"({"name": ")" + Name +
      R"(", "fields": [{"offset": 0, "size": 8, "name": ")" + Name +
      R"(", "type": ")" + Name + "\"}]}";
  const Profile P = merge(makeRun(1, Layout.c_str()));
  const std::string Text = render(writeTextReport, P);
  EXPECT_EQ(Text.find('\x1b'), std::string::npos);
  EXPECT_LT(Text.size(), 5000U);
  EXPECT_EQ(toString(json::parse(render(writeJsonReport, P)).takeError()), "");
  const std::string Table = render(writeCsvReport, P);
  EXPECT_TRUE(contains(Table, R"(,"'=\x1b[31m\x0a"",)"));
  EXPECT_EQ(count(Table, '\n'), 2);
}

TEST_F(Detail, BadLayoutsAreRefused) {
  const std::string Deep(1000000, '[');
  for (const char *Layout :
       {"{", "[]", R"({"name": 1})", R"({"fields": {}})", R"({"fields": [1]})",
        R"({"fields": [{"name": "a", "offset": 4, "size": 5}]})",
        R"({"fields": [{"name": "a", "offset": -1, "size": 1}]})",
        R"({"fields": [{"name": "a", "offset": 0, "size": 1, "bits": 9}]})",
        R"({"fields": [{"name": "a", "offset": 4, "size": 1},
                       {"name": "b", "offset": 0, "size": 1}]})",
        Deep.c_str()})
    EXPECT_TRUE(refuses(makeRun(1, Layout), "invalid layout of a type"));
  RawWriter Raw = makeRun(1, nullptr);
  for (const raw::String Type :
       {Raw.addType(0, ""), Raw.addType(8, "", Shape{3}), raw::String{0, 3}}) {
    Raw.Usages[0].Type = Type;
    EXPECT_TRUE(refuses(Raw, "invalid layout of a type"));
  }
  Raw.Usages[0].Type = {0, 1000};
  EXPECT_TRUE(refuses(Raw, "a string is out of range"));
}

TEST_F(Detail, BadCountsAreRefused) {
  EXPECT_TRUE(refuses(makeRun(1, "", {{9, 1, 1}}), "invalid byte counts"));
  EXPECT_TRUE(refuses(makeRun(1, nullptr, {{4, 1, 1}, {UINT64_MAX, 1, 0}}),
                      "invalid byte counts"));
  for (const auto Total :
       {&raw::ByteTotals::Touched, &raw::ByteTotals::OnlyWritten,
        &raw::ByteTotals::PlainAccesses}) {
    RawWriter Raw = makeRun(1, nullptr);
    Raw.Usages[0].Totals.*Total = 17;
    EXPECT_TRUE(refuses(Raw, "invalid byte counts"));
  }
  RawWriter Raw = makeRun(1, nullptr);
  Raw.add({0x20}, 1, 1);
  EXPECT_TRUE(refuses(Raw, "do not match the contexts"));
  Raw.addUsage({}).NumStretches = 1;
  EXPECT_TRUE(refuses(Raw, "do not match the contexts"));

  EXPECT_TRUE(contains(loadError({save(makeRun(1, "", {{1, UINT64_MAX, 0}})),
                                  save(makeRun(2, ""))}),
                       "too large to add up"));
}

TEST_F(Detail, ASharedLayoutMayNotExpandWithoutBound) {
  RawWriter Raw(1);
  const raw::String Type =
      Raw.addType(8, "{}" + std::string(size_t{1} << 20, ' '));
  for (unsigned I = 0; I < 300; ++I) {
    Raw.add({0x10}, 1, 8);
    Raw.addUsage({}).Type = Type;
  }
  EXPECT_TRUE(refuses(Raw, "its types expand to"));
}

TEST_F(Detail, AnyChangeToAMergedFileIsRefusedOrReported) {
  const std::string Payload = cantFail(
      unpackContainer(cantFail(encodeWithPlan(merge(makeRun(1, Pair))))));
  unsigned Refused = 0;
  for (size_t I = 0; I < Payload.size(); ++I) {
    std::string Changed = Payload;
    Changed[I] ^= 0x21;
    const std::optional<Profile> P =
        expectedToOptional(decodeMergedFile(cantFail(packContainer(Changed))));
    Refused += !P;
    if (P)
      for (auto *Write : {writeTextReport, writeJsonReport, writeCsvReport})
        EXPECT_NE(render(Write, *P), "");
  }
  EXPECT_GT(Refused, Payload.size() / 2);
}

} // namespace
