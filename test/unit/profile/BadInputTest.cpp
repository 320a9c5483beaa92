//===- BadInputTest.cpp - Files that readers refuse -----------------------===//

#include "profile/io/Container.h"
#include "profile/io/MergedFile.h"
#include "profile/io/RawFile.h"
#include "profile/io/StoredPlan.h"
#include "test/unit/profile/TestProfiles.h"
#include "tools/profdata-heap/data/DataReports.h"
#include "tools/profdata-heap/export/Exports.h"
#include "tools/profdata-heap/text/TextReport.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::test;

namespace {

class BadInput : public ProfileTest {
protected:
  void SetUp() override {
    ProfileTest::SetUp();
    Raw.add({0x10, 0x20}, 2, 8).Accesses = 9;
    Raw.add({0x30}, 3, 100);
    Good = load({save(Raw)});
    Merged = cantFail(encodeWithPlan(Good));
  }

  /// Whether loading \p Input fails with a message of the file and \p Cause.
  testing::AssertionResult refuses(const auto &Input, StringRef Cause) {
    std::string Path = save(Input);
    std::string Message = loadError({Path});
    return contains(Message, Path) ? contains(Message, Cause)
                                   : contains(Message, Path);
  }

  /// Counts 1 if the file is refused. If it is not, it must be safe to report
  /// on.
  unsigned refusesOrReports(StringRef Bytes) {
    Expected<Profile> P = loadProfiles({save(Bytes, "changed")}, Symbols);
    if (!P)
      return errorToBool(P.takeError());
    for (const Cost &By : allCosts())
      writeTextReport(nulls(), cantFail(View::create(*P)), {By, std::nullopt});
    writeJsonReport(nulls(), cantFail(View::create(*P)),
                    {allCosts().front(), std::nullopt});
    return 0;
  }

  /// Why the compiler refuses \p Bytes, or nothing.
  static std::string planError(StringRef Bytes) {
    return toString(hints::decodeHintPlan(Bytes).takeError());
  }

  RawWriter Raw{1};
  Profile Good;
  std::string Merged;
};

TEST_F(BadInput, MissingEmptyAndForeignFiles) {
  EXPECT_TRUE(contains(loadError({Folder + "/gone"}), "gone': No such file"));
  EXPECT_TRUE(refuses(StringRef(), "the file is empty"));
  EXPECT_TRUE(refuses(StringRef("total: 524288\n"), "not a heapprof profile"));
}

TEST_F(BadInput, EveryTruncation) {
  for (const std::string &Bytes : {Raw.bytes(), Merged})
    for (size_t Size = 1; Size < Bytes.size(); ++Size)
      ASSERT_TRUE(refuses(Bytes.substr(0, Size), "truncated")) << Size;
}

TEST_F(BadInput, NoFlippedBitChangesAFigure) {
  for (size_t Bit = 0; Bit < 8 * Raw.bytes().size(); ++Bit) {
    std::string Bytes = Raw.bytes();
    Bytes[Bit / 8] = static_cast<char>(Bytes[Bit / 8] ^ (1 << Bit % 8));
    ASSERT_TRUE(errorToBool(RawFile::parse(Bytes).takeError())) << Bit;
  }
  for (size_t Bit = 0; Bit < 8 * Merged.size(); ++Bit) {
    std::string Bytes = Merged;
    Bytes[Bit / 8] = static_cast<char>(Bytes[Bit / 8] ^ (1 << Bit % 8));
    // A zstd frame has a few unused bits.
    Profile P;
    ASSERT_TRUE(errorToBool(decodeMergedFile(Bytes).moveInto(P)) || P == Good)
        << Bit;
  }
}

TEST_F(BadInput, TrailingBytes) {
  EXPECT_TRUE(refuses(Raw.bytes() + Raw.bytes(), "corrupt"));
  EXPECT_TRUE(refuses(Merged + Merged, "corrupt"));
}

TEST_F(BadInput, LaterVersions) {
  std::string Bytes = Raw.bytes();
  Bytes[offsetof(raw::FileHeader, Version)] = 3;
  EXPECT_TRUE(refuses(Bytes, "version 3 is too new"));
  Merged[ContainerMagic.size()] = 2;
  EXPECT_TRUE(refuses(Merged, "version 2 is too new"));
}

TEST_F(BadInput, APackedFileReadsAsThePlainOne) {
  Raw.Packs = true;
  EXPECT_EQ(cantFail(encodeWithPlan(load({save(Raw)}))), Merged);
}

TEST_F(BadInput, DamagedPackedSections) {
  Raw.Packs = true;
  const std::string Whole = Raw.bytes();
  const raw::SectionHeader Nodes = {raw::SectionKind::Nodes, sizeof(raw::Node),
                                    Raw.Nodes.size()};
  const size_t At = Whole.find(reinterpret_cast<const char *>(&Nodes),
                               /*pos=*/0, sizeof Nodes);
  const auto With = [&](raw::SectionHeader Header) {
    std::string Bytes = Whole;
    Bytes.replace(At, sizeof Header, reinterpret_cast<const char *>(&Header),
                  sizeof Header);
    reseal(Bytes);
    return Bytes;
  };
  for (const uint64_t Count : {Nodes.NumElements - 1, Nodes.NumElements + 1,
                               uint64_t{1} << 60, UINT64_MAX})
    EXPECT_TRUE(refuses(With({Nodes.Kind, Nodes.ElementSize, Count}),
                        "invalid packed section"));
  for (const uint32_t Size : {0U, 20U, UINT32_MAX - 7})
    EXPECT_TRUE(refuses(With({Nodes.Kind, Size, Nodes.NumElements}),
                        "invalid packed section"));
  EXPECT_TRUE(refuses(
      With({raw::SectionKind::Packed, Nodes.ElementSize, Nodes.NumElements}),
      "invalid section"));

  for (size_t Index = At; Index + sizeof(raw::Trailer) < Whole.size();
       ++Index) {
    std::string Bytes = Whole;
    Bytes[Index] = static_cast<char>(~Bytes[Index]);
    reseal(Bytes);
    refusesOrReports(Bytes);
  }
}

TEST_F(BadInput, CyclicStacks) {
  Raw.Nodes[0].Caller = 2;
  EXPECT_TRUE(refuses(Raw, "do not form a tree"));
  for (NodeId Caller : {1, 2}) {
    Good.Nodes[1].Caller = Caller;
    EXPECT_TRUE(refuses(Good, "do not form a tree"));
  }
}

TEST_F(BadInput, RawIndicesOutOfRange) {
  std::array<RawWriter, 5> Bad = {Raw, Raw, Raw, Raw, Raw};
  Bad[0].Run.Host = {UINT32_MAX, 2};
  Bad[1].Nodes[0].Module = 1;
  Bad[2].Contexts[0].Leaf = 4;
  Bad[3].Contexts[0].NumSizeBuckets = 2;
  Bad[4].Buckets[0].Index = 64;
  for (const RawWriter &Input : Bad)
    EXPECT_TRUE(refuses(Input, "corrupt"));
}

TEST_F(BadInput, MergedIndicesOutOfRange) {
  std::array<Profile, 5> Bad = {Good, Good, Good, Good, Good};
  Bad[0].Runs[0].Host = Good.Strings.size();
  Bad[1].Frames[0].File = Good.Strings.size();
  Bad[2].Nodes[1].Callee = Good.Frames.size();
  Bad[3].Contexts[0].Leaf = Good.Nodes.size();
  Bad[4].ClassThresholds.HotPercent = -1;
  for (const Profile &Input : Bad)
    EXPECT_TRUE(refuses(Input, "corrupt"));
}

TEST_F(BadInput, DamageBehindAValidChecksum) {
  unsigned Refused = 0;
  const std::string Payload = cantFail(unpackContainer(Merged));
  for (char Value : {'\0', '\x7f', '\xff'}) {
    for (size_t I = 0; I < Raw.bytes().size(); ++I) {
      std::string Bytes = Raw.bytes();
      Bytes[I] = Value;
      reseal(Bytes);
      Refused += refusesOrReports(Bytes);
    }
    for (size_t I = 0; I < Payload.size(); ++I) {
      std::string Bytes = Payload;
      Bytes[I] = Value;
      Refused += refusesOrReports(cantFail(packContainer(Bytes)));
    }
  }
  EXPECT_GT(Refused, Payload.size());
}

TEST_F(BadInput, DecompressionBombsButNotRepetitiveProfiles) {
  Good.Strings.back().assign(size_t{4} << 20, 'x');
  std::string Padded = cantFail(encodeWithPlan(Good));
  EXPECT_EQ(cantFail(decodeMergedFile(Padded)), Good);
  size_t Padding = Padded.rfind(ContainerMagic.take_front(4));
  ASSERT_GT(Padding, 0U);
  EXPECT_TRUE(refuses(Padded.substr(0, Padding), "oversized"));
}

TEST_F(BadInput, OneDeepStackThatManyContextsShare) {
  const raw::Context Deep = Raw.add(std::vector<uint64_t>(65536, 0x40), 0, 0);
  Profile P = load({save(Raw)});
  Raw.Contexts.resize(10000, Deep);
  EXPECT_TRUE(refuses(Raw, "its stacks expand to"));

  // Each is a frame shorter than the last, so that none are equal.
  for (Context C = P.Contexts.back(); P.Contexts.size() < 10000; --C.Leaf)
    P.Contexts.push_back(C);
  EXPECT_TRUE(refuses(P, "its stacks expand to"));
}

TEST_F(BadInput, OneBottomlessStack) {
  Raw.add(std::vector<uint64_t>((1 << 20) + 1, 0x40), 1, 8);
  EXPECT_TRUE(refuses(Raw, "a stack has 1,048,577 frames"));
}

TEST_F(BadInput, OneHugeNameThatManyModulesShare) {
  Raw.Strings.resize(1 << 20, 'x');
  Raw.Modules.resize(100, {.Path = {0, 1 << 20}, .BuildId = {}, .Flags = 0});
  EXPECT_TRUE(refuses(Raw, "its names come to 99 MiB"));
}

TEST_F(BadInput, OneHugeNameThatManyFramesShare) {
  const std::string Name(1 << 20, 'x');
  Symbols.Special[0x40] = {call(Name)};
  Raw.add(std::vector<uint64_t>(10000, 0x40), 1, 8);
  const Profile P = load({save(Raw)});
  EXPECT_TRUE(refuses(P, "its stacks expand to"));
  EXPECT_TRUE(contains(toString(encodeWithPlan(P).takeError()), "oversized"));

  hints::Plan Hints;
  Hints.Sites.resize(2000, {Name, "app.c", 0, 0, "", false, ""});
  EXPECT_TRUE(contains(planError(cantFail(encodeUnchecked(Good, Hints))),
                       "its call sites expand to"));
}

TEST_F(BadInput, AnInlineChainThatAnExportWouldSquare) {
  auto ExportError = [](Profile P) {
    return toString(checkMemProfYaml(
        llvm::cantFail(View::create(std::move(P), {})), *findCost("bytes")));
  };
  EXPECT_EQ(ExportError(Good), "");
  Symbols.Special[0x40].resize(2000, call("nested"));
  Raw.add({0x40}, 1, 8);
  EXPECT_TRUE(
      contains(ExportError(load({save(Raw)})), "inlined over 1024 deep"));
}

TEST_F(BadInput, ASkippedDumpGivesWayToAnEarlierOne) {
  RawWriter Later = Raw;
  ++Later.Run.DumpNumber;
  Later.Buckets.back().Count = 0;
  const std::string Bad = save(Later);
  std::vector<std::string> Skipped;
  auto Skip = [&](StringRef Path, Error E) {
    EXPECT_TRUE(contains(toString(std::move(E)), "invalid histogram"));
    Skipped.emplace_back(Path);
    return Error::success();
  };
  EXPECT_EQ(cantFail(loadProfiles({Bad, save(Raw)}, Symbols, {}, Skip)), Good);
  EXPECT_EQ(Skipped, std::vector{Bad});
}

TEST_F(BadInput, TheCompilerChecksTheContainer) {
  EXPECT_EQ(planError(Merged), "");
  for (size_t Size = 1; Size < Merged.size(); ++Size)
    ASSERT_TRUE(contains(planError(Merged.substr(0, Size)), "truncated"));
  ++Merged.back();
  EXPECT_TRUE(contains(planError(Merged), "corrupt"));
  ++Merged[ContainerMagic.size()];
  EXPECT_TRUE(contains(planError(Merged), "too new"));
}

TEST_F(BadInput, InvalidPlans) {
  hints::Plan Hints;
  Hints.Placements.emplace_back().Path = {0};
  EXPECT_TRUE(contains(planError(cantFail(encodeUnchecked(Good, Hints))),
                       "invalid plan"));
  EXPECT_TRUE(contains(planError(cantFail(packContainer(""))), "invalid plan"));

  // A message that follows another adds to it.
  const std::string Payload = cantFail(unpackContainer(Merged));
  const std::string OneMoreColumnValue = "\x42\x02\x28\x01";
  const std::string NamePastTheEnd = "\x42\x04\x0a\x02\x08\x01";
  for (const std::string &Extra : {OneMoreColumnValue, NamePastTheEnd})
    EXPECT_TRUE(contains(planError(cantFail(packContainer(Payload + Extra))),
                         "invalid plan"));
}

TEST_F(BadInput, AFloodOfEmptyDecisions) {
  hints::Plan Hints;
  Hints.Placements.resize(10000);
  const std::string Bytes = cantFail(encodeUnchecked(Good, Hints));
  EXPECT_TRUE(refuses(Bytes, "invalid plan"));
  EXPECT_TRUE(contains(planError(Bytes), "invalid plan"));
}

TEST_F(BadInput, TheCompilerSaysToMergeARawFile) {
  std::string Path = save(Raw);
  std::string Message = toString(hints::readHintPlan(Path).takeError());
  EXPECT_TRUE(contains(Message, "'" + Path + "': this is a raw profile"));
  EXPECT_TRUE(contains(Message, "profdata-heap merge"));
}

} // namespace
