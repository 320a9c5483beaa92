//===- ImportTest.cpp - Other profilers' files, whole and damaged ---------===//

#include "test/unit/profile/TestProfiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

static std::string sample(const std::string &Name) {
  return cantFail(errorOrToExpected(MemoryBuffer::getFile(SAMPLES + Name)))
      ->getBuffer()
      .str();
}

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, Old);
  EXPECT_GT(Parts.size(), 1U) << Old.str();
  return join(Parts, New);
}

static std::string packed(StringRef Text) {
  SmallVector<uint8_t> Bytes;
  compression::zstd::compress(arrayRefFromStringRef(Text), Bytes);
  return toStringRef(Bytes).str();
}

static std::string repeated(StringRef Text, size_t Times) {
  std::string All;
  while (Times-- != 0)
    All += Text;
  return All;
}

namespace {

struct Import : ProfileTest {
  Profile read(StringRef Text) { return load({save(Text)}); }
  testing::AssertionResult refuses(StringRef Text, StringRef Cause) {
    return contains(loadError({save(Text, "bad")}), Cause);
  }

  const std::string Jemalloc = sample("jemalloc");
  const std::string Gperftools = sample("gperftools");
  const std::string Heaptrack = sample("heaptrack");
};

TEST_F(Import, JemallocScalesEachStackAndSkipsEmptyOnes) {
  const Profile P = read(Jemalloc);
  EXPECT_EQ(P.Contexts.size(), 2U);
  // 8192 / (1 - exp(-1)) + 100 / (1 - exp(-100 / 4096))
  EXPECT_EQ(P.totals().LeakedBytes, 17105U);
  EXPECT_TRUE(P.isEstimated());
}

TEST_F(Import, SamplesWithoutBytesOrObjectsAreNotScaled) {
  const Profile P = read("heap_v2/4096\nt*: 0: 0 [0: 0]\n@ 0x1\nt*: 3: 0 [0: "
                         "0]\n@ 0x2\nt*: 0: 8 [0: 0]\nMAPPED_LIBRARIES:\n");
  EXPECT_EQ(P.totals().LeakedObjects, 3U);
  EXPECT_EQ(P.totals().LeakedBytes, 8U);
  EXPECT_EQ(P.totals().Allocations, std::nullopt);
}

TEST_F(Import, StacksThatGperftoolsLeftOutStillCount) {
  const Profile P = read(replaced(Gperftools, "9:     4700", "19: 5700"));
  EXPECT_EQ(P.totals().Bytes, 5700U);
  EXPECT_EQ(P.Contexts.front().Kind, StackKind::Overflow);
  EXPECT_EQ(P.Contexts.front().Stats.Allocations, 10U);
}

TEST_F(Import, HeaptrackHasSharesOfThePeakAndATimeline) {
  const Profile P = read(Heaptrack);
  std::map<std::string, uint64_t> Shares;
  for (const Context &C : P.Contexts)
    Shares[functions(P, C)] = C.Stats.BytesAtPeak;
  EXPECT_EQ(Shares, (decltype(Shares){{"main", 100}, {"grow() main", 2000}}));
  EXPECT_EQ(P.Runs[0].Timeline, (std::vector<Level>{{0, 2100},
                                                    {10'000'000, 2100},
                                                    {20'000'000, 300},
                                                    {30'000'000, 300}}));
}

TEST_F(Import, ALongTimelineKeepsItsPeak) {
  std::string Events;
  for (uint64_t Ms = 100; Ms != 50'000; ++Ms)
    Events +=
        "c " + utohexstr(Ms) + (Ms == 777 ? "\n+ 1\n+ 1\n- 1\n- 1\n" : "\n");
  const std::vector<Level> Levels =
      read(replaced(Heaptrack, "c 1e\n", Events)).Runs[0].Timeline;
  EXPECT_LE(Levels.size(), 512U);
  EXPECT_EQ(std::ranges::max(Levels, {}, &Level::Bytes).Bytes, 2300U);
}

TEST_F(Import, WindowsAndCompressionChangeNothing) {
  for (const std::string &Text : {Jemalloc, Gperftools, Heaptrack}) {
    EXPECT_EQ(read("\xef\xbb\xbf" + replaced(Text, "\n", "\r\n")), read(Text));
    EXPECT_EQ(read(replaced(Text, "\n", " \r")), read(Text));
    EXPECT_EQ(read(packed(Text.substr(0, 5)) + packed(Text.substr(5))),
              read(Text));
    EXPECT_TRUE(
        contains(loadError({save(Text), save(packed(Text))}), "counted twice"));
  }
}

TEST_F(Import, NoTruncationChangesAFigure) {
  for (const std::string &Text :
       {Jemalloc, Gperftools, Heaptrack, packed(Heaptrack)}) {
    const Totals Whole = read(Text).totals();
    for (size_t Size = 16; Size != Text.size(); ++Size) {
      const std::string Path = save(Text.substr(0, Size), "cut");
      const std::string Error = loadError({Path});
      if (Error.empty())
        ASSERT_EQ(load({Path}).totals(), Whole) << Size;
      else
        ASSERT_TRUE(contains(Error, "truncated")) << Text.substr(0, Size);
    }
  }
}

TEST_F(Import, ErrorsNameTheFileTheLineAndTheCause) {
  EXPECT_TRUE(refuses(
      replaced(Heaptrack, "t 3 2", "t 3 3"),
      "bad': line 14: corrupt profile: a trace's caller must be an earlier"));
  EXPECT_TRUE(refuses(replaced(Heaptrack, "+ 2", "+ 3"), "earlier 'a' record"));
  EXPECT_TRUE(refuses(replaced(Heaptrack, "+ 2", "- 2"), "is not live"));
  EXPECT_TRUE(refuses(replaced(Heaptrack, "s 4", "s 5"), "stated length"));
  EXPECT_TRUE(refuses(replaced(Heaptrack, "10400 3", "20000 4"), "too new"));
  EXPECT_TRUE(refuses(Heaptrack + Heaptrack, "a second recording"));
  EXPECT_TRUE(
      refuses(replaced(Heaptrack, "3e8", "7fffffffffffffff"), "too large"));
  EXPECT_TRUE(
      refuses(replaced(Jemalloc, "0x401021", "main"), "line 5: corrupt"));
  EXPECT_TRUE(
      refuses(replaced(Jemalloc, "4096", "18446744073709551615"), "too large"));
  EXPECT_TRUE(refuses(Jemalloc + Jemalloc, "a line of the memory map"));
  EXPECT_TRUE(
      refuses(replaced(Gperftools, "heapprofile", "growth"), "only the types"));
  EXPECT_TRUE(refuses(replaced(Gperftools, " 2: ", "-2: "), "line 2: corrupt"));
  EXPECT_TRUE(refuses(packed("other text"), "not a heapprof profile"));
}

TEST_F(Import, SmallFilesCannotAskForMuch) {
  const std::string Start = "v 10400 3\ni 1 0\n";
  EXPECT_TRUE(refuses(packed(Start + std::string(size_t{17} << 20, 'x')),
                      "line 3: oversized profile: the line has over"));
  EXPECT_TRUE(refuses(packed(Start + repeated("t 1 0\n", 3'000'000)),
                      "its tables unpack to over"));
  EXPECT_TRUE(refuses(packed("heap_v2/1\nt*: 1: 1 [0: 0]\n@" +
                             repeated(" 0x1", 1'100'000) +
                             "\nt*: 1: 1 [0: 0]\nMAPPED_LIBRARIES:\n"),
                      "a stack has 1,100,000 frames"));
}

} // namespace
