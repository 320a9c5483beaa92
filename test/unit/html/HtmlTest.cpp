//===- HtmlTest.cpp - What pages and flame graphs hold --------------------===//

#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/html/Embedding.h"
#include "tools/profdata-heap/html/HtmlReport.h"
#include "llvm/Support/JSON.h"
#include <filesystem>
#include <sys/stat.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;
using namespace heapprof::test;

/// One context of 8 live bytes, whose stack repeats one call.
static Profile recursion(StringRef Function, NodeId Depth) {
  Profile P;
  P.Strings.emplace_back(Function);
  P.Frames.push_back({.Function = 1});
  for (NodeId Caller = RootNode; Caller != Depth; ++Caller)
    P.Nodes.push_back({.Caller = Caller});
  P.Runs.emplace_back();
  Context &C = P.Contexts.emplace_back();
  C.Leaf = Depth;
  C.Stats.Allocations = C.Stats.LeakedObjects = 1;
  C.Stats.Bytes = C.Stats.LeakedBytes = 8;
  return P;
}

static std::string render(decltype(writeHtmlReport) Write, Profile P) {
  std::string Text;
  raw_string_ostream OS(Text);
  Write(OS, cantFail(View::create(std::move(P))),
        {.SortBy = *findCost("leaked"), .Top = std::nullopt});
  return Text;
}

static json::Object dataOf(StringRef Page) {
  StringRef Data = Page.split("id=\"data\">").second.split('<').first;
  return *cantFail(json::parse(Data)).getAsObject();
}

static SourceLines linesAround(StringRef Path, ArrayRef<uint32_t> Lines) {
  Profile P;
  P.Strings.emplace_back(Path);
  std::vector<FrameId> Calls;
  for (uint32_t Line : Lines) {
    Calls.push_back(P.Frames.size());
    P.Frames.push_back({.File = 1, .Line = Line});
  }
  return readSources(P, Calls)[1];
}

namespace {

using Sources = ProfileTest;

TEST_F(Sources, AreQuotedAroundEachCall) {
  const std::string Path = save("\xef\xbb\xbf"
                                "a\r\n\tb\tc\n\n4\n5\n6\n7\n8\n9\n\xff\x1b",
                                "app.c");
  const SourceLines Expected = {{1, "a"},          {2, "    b   c"}, {3, ""},
                                {4, "4"},          {8, "8"},         {9, "9"},
                                {10, "\\xff\\x1b"}};
  EXPECT_EQ(linesAround(Path, {11, 1, UINT32_MAX}), Expected);
}

TEST_F(Sources, AreBounded) {
  std::string Text;
  std::vector<uint32_t> Lines;
  for (uint32_t Line = 1; Line != 5000; ++Line) {
    Text += std::string(300, 'x') + '\n';
    Lines.push_back(Line);
  }
  const std::string Path = save(Text, "long.c");
  const SourceLines Quoted = linesAround(Path, Lines);
  ASSERT_EQ(Quoted.size(), 4003U);
  EXPECT_EQ(Quoted.at(1), std::string(200, 'x') + "...");
  Text.resize((32 << 20) + 1, '\n');
  EXPECT_TRUE(linesAround(save(Text, "huge.c"), {1}).empty());
}

TEST_F(Sources, AreNeverOtherFiles) {
  const std::string Secret = save("secret\n", "password");
  std::filesystem::create_symlink(Secret, Folder + "/link.c");
  std::filesystem::create_directory(Folder + "/folder.c");
  ASSERT_EQ(mkfifo((Folder + "/pipe.c").c_str(), 0600), 0);
  save(StringRef("a\n\0", 3), "binary.c");
  for (const char *Name :
       {"password", "link.c", "folder.c", "pipe.c", "binary.c", "missing.c"})
    EXPECT_TRUE(linesAround(Folder + "/" + Name, {1}).empty()) << Name;
  EXPECT_TRUE(linesAround(Secret + '\0' + ".c", {1}).empty());

  std::filesystem::create_symlink(save("ok\n", "real.h"), Folder + "/fine.c");
  EXPECT_EQ(linesAround(Folder + "/fine.c", {1}).size(), 1U);
}

TEST(Html, CutsNamesBetweenCharacters) {
  EXPECT_EQ(printable("a\u20ac\u20ac", 2), "a\u20ac...");
  EXPECT_EQ(printable("a\u20ac", 2), "a\u20ac");
}

TEST(Html, EscapesBytesThatAreNotText) {
  const Profile P = recursion("<!--\xff\n", 1);
  EXPECT_EQ(
      *dataOf(render(writeHtmlReport, P)).getObject("functions")->get("name"),
      json::Value(json::Array{"<!--\\xff\\x0a"}));
  EXPECT_TRUE(
      contains(render(writeFlameGraph, P), "<title>&lt;!--\\xff\\x0a: 8 B"));
}

TEST(Html, HasNullForWhatWasNotMeasured) {
  Profile P = recursion("f", 1);
  P.Runs[0].Unmeasured = P.Contexts[0].Stats.Unmeasured = ~Measure::Leaks;
  P.Runs[0].Estimated = true;
  P.Contexts[0].Stats.Accesses.reset();
  const json::Object Data = dataOf(render(writeHtmlReport, P));
  for (const json::Value &Entry : *Data.getArray("costs")) {
    const json::Object &By = *Entry.getAsObject();
    const json::Value Expected =
        valueIf(By.getString("name") == "leaked", int64_t{8});
    EXPECT_EQ(*By.get("total"), Expected);
    EXPECT_EQ(By.getArray("values")->front(), Expected);
  }
  for (StringRef Name : {"sizes", "lifetimes", "percentOfRun", "growths"})
    EXPECT_EQ(Data.getObject("contexts")->getArray(Name)->front(), nullptr);
  EXPECT_EQ(Data.getBoolean("estimated"), true);
  EXPECT_TRUE(contains(render(writeFlameGraph, P), "They are estimates"));
}

TEST(Html, TakesAMillionFrames) {
  const Profile P = recursion("f", 1000000);
  EXPECT_TRUE(contains(render(writeHtmlReport, P), "999997,999998],"));
  const std::string Image = render(writeFlameGraph, P);
  EXPECT_EQ(StringRef(Image).count("<g>"), 500U);
  EXPECT_TRUE(contains(Image, "Stacks are cut at 500 rows."));
}

} // namespace
