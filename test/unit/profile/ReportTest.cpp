//===- ReportTest.cpp - What reports print --------------------------------===//

#include "profile/analysis/Names.h"
#include "profile/model/Units.h"
#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/text/TextReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

static std::string shorten(StringRef LinkageName) {
  Profile P;
  P.Strings.emplace_back(LinkageName);
  return shortFunctionName(P, {.Function = 1});
}

namespace {

TEST(Units, AreReadableAndNeverRoundToAllOrNothing) {
  EXPECT_EQ(formatCount(1234567), "1,234,567");
  EXPECT_EQ(formatCount(100), "100");
  EXPECT_EQ(formatBytes(1023), "1,023 B");
  EXPECT_EQ(formatBytes(1536), "1.5 KiB");
  EXPECT_EQ(formatBytes(uint64_t{10} << 30), "10 GiB");
  EXPECT_EQ(formatDuration(1234567), "1.23 ms");
  EXPECT_EQ(formatDuration(9000000000000), "2.5 h");
  EXPECT_EQ(formatNumber(0.001234), "0.00123");
  EXPECT_EQ(formatNumber(99.99), "100");
  EXPECT_EQ(formatPercent(0.001), "<0.1%");
  EXPECT_EQ(formatPercent(99.7), "99.7%");
  EXPECT_EQ(formatPercent(99.99), ">99.9%");
}

TEST(Names, LoseTemplateNoiseButKeepOperators) {
  EXPECT_EQ(shorten("_ZNSt6vectorIiSaIiEE9push_backERKi"),
            "std::vector::push_back");
  EXPECT_EQ(shorten("_ZNSt7__cxx114listIiSaIiEE5clearEv"), "std::list::clear");
  EXPECT_EQ(shorten("_ZN12_GLOBAL__N_14makeIiEEPT_v"), "make");
  EXPECT_EQ(shorten("_Z4nameB5cxx11i"), "name");
  EXPECT_EQ(shorten("_ZZ3runiENK3$_0clEv"), "run::(lambda)");
  EXPECT_EQ(shorten("_ZN3MapIiEixEi"), "Map::operator[]");
  EXPECT_EQ(shorten("_ZN3LoglsIiEERS_T_"), "Log::operator<<");
  EXPECT_EQ(shorten("_ZN3KeyltIiEEbT_"), "Key::operator<");
  EXPECT_EQ(shorten("_ZN3PtrIiEptEv"), "Ptr::operator->");
  EXPECT_EQ(shorten("_Z11my_operatorIiEvv"), "my_operator");
  EXPECT_EQ(shorten("plain_c"), "plain_c");
}

TEST(Names, StayMangledIfTheyWouldExplode) {
  // f<P<int, int>, P<P<int, int>, P<int, int>>, ...>, each twice the last.
  auto Doubling = [](StringRef Substitutions) {
    std::string Name = "_Z1fI1PIiiE";
    for (char Last : Substitutions)
      Name += std::string("S0_IS") + Last + "_S" + Last + "_E";
    return Name + "Evv";
  };
  EXPECT_EQ(shorten(Doubling("123")), "f");
  const std::string Huge = Doubling("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  EXPECT_EQ(shorten(Huge), Huge);
}

class Report : public ProfileTest {
protected:
  std::string render(decltype(writeTextReport) Write,
                     StringRef SortBy = "bytes") {
    std::string Text;
    raw_string_ostream OS(Text);
    Write(OS, cantFail(View::create(load({save(Raw)}))),
          {*findCost(SortBy), std::nullopt});
    return Text;
  }

  std::string text(StringRef SortBy = "bytes") {
    return render(writeTextReport, SortBy);
  }

  /// Without white space, once it has been checked to parse.
  std::string json() {
    std::string Text = render(writeJsonReport);
    EXPECT_EQ(toString(json::parse(Text).takeError()), "");
    erase_if(Text, isSpace);
    return Text;
  }

  RawWriter Raw{1};
};

TEST_F(Report, EachCostRanksByItsOwnFigure) {
  Raw.add({0x10}, 900, 1);
  Raw.add({0x20}, 1, 9000);
  Raw.add({0x30}, 1, 500).Accesses = 900;
  Raw.add({0x40}, 1, 1).Accesses = 90;
  Raw.add({0x50}, 1, 9).LifetimeNsLow = 90;
  Raw.add({0x60}, 1, 9).BytesAtPeak = 9;
  Raw.add({0x70}, 1, 9).LeakedBytes = 9;
  Raw.add({0x80}, 1, 9).Temporary = 1;
  Profile P = load({save(Raw)});
  for (auto [Index, Name] :
       enumerate(std::array{"allocations", "bytes", "accesses", "density",
                            "lifetime", "peak", "leaked", "temporary"}))
    EXPECT_EQ(functions(P, *rankRows(P.Contexts, *findCost(Name), 1).at(0)),
              "f" + std::to_string(Index + 1))
        << Name;
}

TEST_F(Report, ShowsWhereStacksWithACommonWrapperPart) {
  Raw.add({0x10, 0x20, 0x30, 0x40, 0x50, 0x60, 0x90}, 1, 20);
  Raw.add({0x10, 0x20, 0x30, 0x40, 0x50, 0x70, 0x90}, 1, 10);
  std::string Text = text();
  EXPECT_TRUE(contains(
      Text, "f3  app.c:3\n      from  f6  app.c:6  (3 frames up)\n   unknown"));
  EXPECT_TRUE(contains(
      Text, "f3  app.c:3\n      from  f7  app.c:7  (3 frames up)\n   unknown"));
}

TEST_F(Report, ShowsTheLibraryFunctionsThatTellStacksApart) {
  auto Library = [](const char *Name, uint32_t Line) {
    return call(Name, "/usr/include/c++/12/map", Line);
  };
  Symbols.Special[1] = {Library("allocate", 1), Library("node", 2),
                        Library("impl", 3), Library("insert", 4)};
  Symbols.Special[2] = {Library("allocate", 1), Library("rehash", 5),
                        Library("impl", 6), Library("insert", 4)};
  Raw.add({1, 0x10}, 1, 20);
  Raw.add({2, 0x10}, 1, 10);
  std::string Text = text();
  EXPECT_TRUE(contains(Text, "at  f1  app.c:1\n       via  insert  map:4\n     "
                             "  via  node  map:2\n   unknown"));
  EXPECT_TRUE(contains(Text, "at  f1  app.c:1\n       via  insert  map:4\n     "
                             "  via  rehash  map:5\n   unknown"));
}

TEST_F(Report, LeadsWithTheCallerOfASharedAllocatorWrapper) {
  Symbols.Special[1] = {call("rawAlloc"), call("xmalloc")};
  Raw.add({1, 0x20}, 1, 20);
  EXPECT_TRUE(contains(text(), "at  rawAlloc"));
  Raw.add({1, 0x30}, 1, 10);
  EXPECT_TRUE(contains(text(), "at  f2  app.c:2\n       via  xmalloc"));
  EXPECT_TRUE(contains(text(), "at  f3  app.c:3\n       via  xmalloc"));
}

TEST_F(Report, MarksIncompleteStacks) {
  Raw.add({0x10}, 1, 8).Flags = raw::Context::Truncated;
  Raw.add({}, 1, 8).Flags = raw::Context::Overflow;
  EXPECT_TRUE(contains(text(), "(outer frames were not recorded)"));
  EXPECT_TRUE(contains(text(), "limit on contexts"));
  EXPECT_TRUE(contains(json(), R"("truncated":true,"recursion_folded":false,)"
                               R"("overflow":false)"));
  EXPECT_TRUE(contains(json(), R"("stack":[],"truncated":false,)"
                               R"("recursion_folded":false,"overflow":true)"));
}

TEST_F(Report, MarksFoldedRecursion) {
  Raw.add({0x10}, 1, 8).Flags = raw::Context::Folded;
  EXPECT_TRUE(contains(text(), "(repeats of recursive calls were left out)"));
  EXPECT_TRUE(contains(json(), R"("truncated":false,"recursion_folded":true)"));
}

TEST_F(Report, SaysWhenThereIsNothingToList) {
  EXPECT_TRUE(contains(text(), "0 B in 0 objects, from 0 contexts"));
  EXPECT_TRUE(contains(json(), R"("contexts":[])"));
  Raw.add({0x10}, 1, 8);
  EXPECT_TRUE(contains(text("leaked"), "No context has any bytes leaked."));
}

TEST_F(Report, LiveObjectsOfARunningProgramAreNotCalledLeaks) {
  Raw.add({0x10}, 1, 8).LeakedObjects = 1;
  Raw.Run.Flags &= ~raw::Run::Exited;
  EXPECT_TRUE(contains(text(), "still live"));
  EXPECT_FALSE(contains(text(), "leaked"));
}

TEST_F(Report, JsonKeepsWideNumbersExactAndUnknownOnesNull) {
  Raw.add({0x10}, 2, 8).LifetimeNsHigh = 1;
  Raw.add({0x20}, 0, 0);
  Raw.Run.Flags &= ~raw::Run::CountsAccesses;
  std::string Json = json();
  EXPECT_TRUE(contains(
      Json, R"("total":18446744073709551618,"avg":9223372036854775809)"));
  EXPECT_TRUE(contains(Json, R"("bytes":16,"accesses":null)"));
  EXPECT_TRUE(contains(
      Json, R"("size":{"total":0,"min":null,"max":null},"accesses":null)"));
  EXPECT_TRUE(
      contains(Json, R"("size_histogram":[{"min":8,"max":15,"count":2}])"));
}

TEST_F(Report, OddNamesBreakNeitherJsonNorTheTerminal) {
  Symbols.Special[1] = {call("\x1b[2J\"\xff\n\u009b", "/gr\u00fc\u00df\a.c"),
                        call(std::string(100000, 'x'))};
  Raw.Strings = "/bin/\x1b]0\r\xfe\b\b";
  Raw.add({1}, 1, 8);
  std::string Text = text();
  EXPECT_TRUE(contains(Text, "gr\u00fc\u00df\\x07.c"));
  EXPECT_TRUE(json::isUTF8(Text));
  for (StringRef Line : split(Text, '\n')) {
    EXPECT_LE(Line.size(), 100U);
    EXPECT_EQ(Line.find_first_of("\x1b\a\r\b\x9b"), StringRef::npos);
  }
  EXPECT_TRUE(contains(json(), "\\u001b[2J\\\"\ufffd\\n"));
}

TEST_F(Report, OddNamesStayInTheirCsvCells) {
  Symbols.Special[1] = {call("=cmd|\"a\",\x1b\xff\n", "@b;c.c"),
                        call(std::string(100000, 'x'))};
  Raw.add({1}, 1, 8);
  const std::string Csv = render(writeCsvReport);
  EXPECT_TRUE(contains(Csv, "\n"
                            R"("'=cmd|""a"",\x1b\xff\x0a","'@b;c.c",1,)"));
  EXPECT_EQ(count(Csv, '\n'), 2);
  EXPECT_LT(Csv.size(), 32767U);
}

TEST_F(Report, SelectingChangesNoClass) {
  Raw.add({0x10}, 1, 100).Accesses = 200;
  Raw.add({0x20}, 1, 100).Accesses = 1000000;
  Selection Wanted;
  Wanted.Focus.push_back(cantFail(FramePattern::create("f1")));
  const View V = cantFail(View::create(load({save(Raw)}), Wanted));
  ASSERT_EQ(V.profile().Contexts.size(), 1U);
  EXPECT_EQ(V.classes().hotness(V.profile().Contexts[0].Stats), Hotness::Cold);
}

} // namespace
