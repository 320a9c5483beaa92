//===- ExportTest.cpp - Exports and the reader on made-up profiles --------===//

#include "heapprof/reader.h"
#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/export/Exports.h"
#include "llvm/Support/JSON.h"
#include <zlib.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

static std::string gunzip(std::string Compressed) {
  std::string Plain(size_t{4} << 20, '\0');
  z_stream Zlib = {};
  inflateInit2(&Zlib, MAX_WBITS + 16);
  Zlib.next_in = reinterpret_cast<Bytef *>(Compressed.data());
  Zlib.avail_in = Compressed.size();
  Zlib.next_out = reinterpret_cast<Bytef *>(Plain.data());
  Zlib.avail_out = Plain.size();
  EXPECT_EQ(inflate(&Zlib, Z_FINISH), Z_STREAM_END);
  Plain.resize(Zlib.total_out);
  inflateEnd(&Zlib);
  return Plain;
}

namespace {

class Export : public ProfileTest {
protected:
  /// The profile of Raw, as if its source had not measured \p Kinds.
  Profile without(Measure Kinds) {
    Profile P = load({save(Raw)});
    for (heapprof::Run &R : P.Runs)
      R.Unmeasured |= Kinds;
    for (Context &C : P.Contexts)
      C.Stats.Unmeasured |= Kinds;
    return P;
  }

  /// The output, or else the error.
  std::string run(decltype(checkPprof) Check, decltype(writePprof) Write,
                  StringRef CostName = "bytes") {
    const View V = cantFail(View::create(without(Lacking)));
    const Cost &By = *findCost(CostName);
    if (Error E = Check(V, By))
      return toString(std::move(E));
    std::string Text;
    raw_string_ostream OS(Text);
    Write(OS, V, By);
    return Text;
  }
  std::string pprof(StringRef By = "bytes") {
    return run(checkPprof, writePprof, By);
  }
  std::string folded(StringRef By = "bytes") {
    return run(checkFolded, writeFolded, By);
  }
  std::string dhat() { return run(checkDhat, writeDhat); }
  std::string memProf() { return run(checkMemProfYaml, writeMemProfYaml); }

  RawWriter Raw{1};
  Measure Lacking = Measure::None;
};

TEST_F(Export, LeavesOutWhatWasNotMeasured) {
  raw::Context &C = Raw.add({0x10}, 2, 8);
  C.LeakedObjects = 1;
  C.LeakedBytes = 8;
  Raw.Run.Flags &= ~raw::Run::CountsAccesses;
  Lacking = Measure::Allocations | Measure::Peak | Measure::Temporary;

  const std::string Message = gunzip(pprof("leaked"));
  EXPECT_TRUE(contains(Message, "inuse_space"));
  for (const StringRef Type : {"alloc_", "accesses", "peak_", "temporary_"})
    EXPECT_FALSE(contains(Message, Type));
  EXPECT_TRUE(contains(pprof(), "'bytes' was not measured"));
  EXPECT_EQ(folded("leaked"), "f1 8\n");
  EXPECT_TRUE(contains(folded("accesses"), "'accesses' was not measured"));
  EXPECT_TRUE(contains(dhat(), "DHAT needs counts of all allocations"));
}

TEST_F(Export, DhatGetsNaNForWhatWasNotMeasured) {
  Raw.add({0x10}, 2, 8).Overlaps = 1;
  EXPECT_TRUE(contains(dhat(), R"("tl":2e-3,"mb":"NaN","mbk":"NaN","gb":0,)"));
  Lacking = Measure::Lifetimes | Measure::Peak;
  EXPECT_TRUE(contains(dhat(), R"("tl":"NaN")"));
  EXPECT_TRUE(contains(dhat(), R"("gb":"NaN","gbk":"NaN","eb":0,)"));
  Lacking |= Measure::Leaks;
  EXPECT_TRUE(contains(dhat(), R"("bklt":false)"));
  EXPECT_TRUE(contains(dhat(), R"([{"tb":16,"tbk":2,"fs":[1]}])"));
}

TEST_F(Export, MemProfNamesWhatIsMissing) {
  Raw.add({0x10}, 1, 8);
  EXPECT_TRUE(contains(memProf(), "AllocCount: 1"));
  Symbols.Special[0x10] = {call("f", "", 0)};
  EXPECT_TRUE(contains(memProf(), "needs source lines"));
  Lacking = Measure::Lifetimes;
  EXPECT_TRUE(contains(memProf(), "needs lifetimes"));
  Lacking = Measure::Allocations;
  EXPECT_TRUE(contains(memProf(), "needs counts of all allocations"));
  Raw.Run.Flags &= ~raw::Run::CountsAccesses;
  EXPECT_TRUE(contains(memProf(), "needs access counts"));
}

TEST_F(Export, MemProfKeepsOnlyTheFrontEndsSuffixes) {
  Raw.add({0x10}, 1, 8);
  for (const auto &[Name, Exported] :
       {std::pair("f.llvm.12", "f"),
        {"_ZL1fv.__uniq.34.llvm.12", "_ZL1fv.__uniq.34"},
        {"_ZL1fv.__uniq.34.resume", "_ZL1fv.__uniq.34"},
        {"_Z1fv.avx2.0", "_Z1fv.avx2.0"},
        {"cleanup", "cleanup"}}) {
    Symbols.Special[0x10] = {call(Name, "a.c", 1)};
    EXPECT_TRUE(contains(memProf(), std::string("GUID: \"") + Exported + '"'));
  }
}

TEST_F(Export, RefusesSumsThatAFormatCannotHold) {
  Raw.add({0x10}, 1, uint64_t{1} << 53);
  EXPECT_EQ(folded(), "f1 9007199254740992\n");
  Raw.add({0x20}, 1, 1);
  EXPECT_TRUE(contains(
      folded(), "too large for folded stacks: 9,007,199,254,740,993 bytes"));
  EXPECT_TRUE(contains(dhat(), "too large for DHAT"));
  EXPECT_TRUE(contains(gunzip(pprof()), "alloc_space"));
  Raw.add({0x30}, 1, uint64_t{1} << 62);
  Raw.add({0x40}, 1, uint64_t{1} << 62);
  EXPECT_TRUE(contains(pprof("allocations"), "too large for pprof"));
}

TEST_F(Export, MarksIncompleteStacks) {
  Raw.add({0x10}, 1, 1);
  Raw.add({0x10}, 1, 2);
  Raw.add({0x10}, 1, 3);
  Raw.add({}, 1, 4);
  Profile P = without(Measure::None);
  P.Contexts = {P.Contexts[0], P.Contexts[0], P.Contexts[1], P.Contexts[1],
                P.Contexts[1]};
  P.Contexts[1].Kind = StackKind::Overflow;
  P.Contexts[3].Kind = StackKind::Truncated;
  P.Contexts[4].Kind = StackKind::Folded;
  const View V = cantFail(View::create(std::move(P)));

  std::string Text;
  raw_string_ostream OS(Text);
  writeFolded(OS, V, *findCost("bytes"));
  EXPECT_EQ(Text, "[no stack] 4\n[other stacks] 4\nf1 12\n[truncated];f1 6\n");
  // DHAT's viewer refuses a stack that it has seen before.
  writeDhat(OS, V, *findCost("bytes"));
  for (const StringRef Stack : {"[1]", "[2]", "[3]", "[3,4]", "[3,5]"})
    EXPECT_TRUE(contains(Text, ("\"fs\":" + Stack).str()));
}

TEST_F(Export, NamesStayText) {
  const std::string Long(100'000, 'x');
  Symbols.Special[0x10] = {call("a;b\n\x1b\xff\"" + Long + " 1.5")};
  Raw.add({0x10}, 1, 8);
  const std::string Escaped = R"(b\x0a\x1b\xff")" + Long;
  EXPECT_TRUE(folded() == "a\\x3b" + Escaped + "\\x201.5 8\n");
  EXPECT_TRUE(StringRef(gunzip(pprof())).contains("a;" + Escaped));
  const json::Value Parsed = cantFail(json::parse(dhat()));
  EXPECT_TRUE((*Parsed.getAsObject()->getArray("ftbl"))[1] ==
              json::Value("a;" + Escaped + " 1.5 (app.c:1:0)"));
}

TEST_F(Export, TakesVeryDeepStacks) {
  constexpr size_t Depth = 1'000'000;
  Raw.add({0x10}, 1, 8);
  Profile P = without(Measure::None);
  while (P.Nodes.size() <= Depth)
    P.Nodes.push_back({.Caller = static_cast<NodeId>(P.Nodes.size() - 1)});
  P.Contexts[0].Leaf = Depth;
  const View V = cantFail(View::create(std::move(P)));
  const auto Render = [&](decltype(writePprof) Write) {
    std::string Text;
    raw_string_ostream OS(Text);
    Write(OS, V, *findCost("bytes"));
    return Text;
  };
  EXPECT_EQ(StringRef(Render(writeFolded)).count("f1"), Depth);
  EXPECT_GE(StringRef(Render(writeDhat)).count(",1"), Depth - 1);
  EXPECT_TRUE(
      StringRef(gunzip(Render(writePprof))).contains(std::string(Depth, '\1')));
}

using Reader = Export;

TEST_F(Reader, GivesEachFigureFromItsOwnField) {
  raw::Context &In = Raw.add({0x10, 0x20}, 10, 8);
  In.Accesses = 70;
  In.Overlaps = 1;
  In.Migrated = 2;
  In.Temporary = 3;
  In.LeakedObjects = 4;
  In.LeakedBytes = 32;
  In.BytesAtPeak = Raw.Run.PeakBytes = 40;
  Raw.Run.Rank = 6;
  const reader::Result P = reader::load({save(without(Measure::None))});
  ASSERT_EQ(P.error(), "");

  const reader::Process Process = P->processes().at(0);
  EXPECT_EQ(Process.program(), "app");
  EXPECT_EQ(Process.host(), "host");
  EXPECT_EQ(Process.pid(), 1U);
  EXPECT_EQ(Process.rank(), 6U);
  EXPECT_EQ(Process.durationNs(), 1000U);
  EXPECT_TRUE(Process.exited());
  using Sums = std::vector<std::optional<reader::Sum>>;
  for (const reader::Totals T : {P->totals(), Process.totals()})
    EXPECT_EQ(Sums({T.allocations(), T.bytes(), T.accesses(), T.temporary(),
                    T.leakedObjects(), T.leakedBytes(), T.peakBytes()}),
              Sums({10, 80, 70, 3, 4, 32, 40}));

  const reader::Context C = P->contexts().at(0);
  EXPECT_EQ(Sums({C.allocations(), C.bytes(), C.accesses(), C.migrated(),
                  C.temporary(), C.leakedObjects(), C.leakedBytes(),
                  C.bytesAtPeak(), C.totalLifetimeNs()}),
            Sums({10, 80, 70, 2, 3, 4, 32, 40, 10}));
  EXPECT_EQ(C.sizeRange().value_or(reader::Range()).Max, 8U);
  EXPECT_EQ(C.lifetimeRangeNs().value_or(reader::Range()).Max, 1U);
  EXPECT_EQ(C.overlapped(), true);
  EXPECT_EQ(toString(C.longevity()), "short");
  EXPECT_FALSE(C.isPermanent() || C.isTruncated() || C.isOverflow());
  const reader::Frame Caller = C.stack().at(1);
  EXPECT_EQ(Caller.linkageName(), "f2");
  EXPECT_EQ(Caller.file(), "app.c");
  EXPECT_EQ(Caller.line(), 2U);
  EXPECT_EQ(Caller.module(), "app");
}

TEST_F(Reader, GivesNothingForWhatWasNotMeasured) {
  Raw.add({0x10}, 1, 8);
  Raw.Run.Flags &= ~raw::Run::CountsAccesses;
  const reader::Result P = reader::load({save(without(~Measure::Leaks))});
  ASSERT_EQ(P.error(), "");
  const reader::Totals T = P->totals();
  EXPECT_FALSE(T.allocations() || T.accesses() || T.peakBytes());
  const reader::Context C = P->contexts().at(0);
  EXPECT_FALSE(C.allocations() || C.bytes() || C.sizeRange() || C.accesses() ||
               C.accessRange() || C.totalLifetimeNs() || C.lifetimeRangeNs() ||
               C.overlapped() || C.migrated() || C.temporary() ||
               C.bytesAtPeak());
  EXPECT_EQ(C.leakedBytes(), 0U);
  EXPECT_EQ(C.hotness(), reader::Hotness::Unknown);
}

TEST_F(Reader, ReturnsErrors) {
  EXPECT_TRUE(contains(reader::load({}).error(), "no input"));
  const reader::Result P = reader::load({save("nonsense", "notes.txt")});
  EXPECT_FALSE(P);
  EXPECT_TRUE(contains(P.error(), "notes.txt"));
}

} // namespace
