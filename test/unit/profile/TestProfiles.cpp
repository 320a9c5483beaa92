//===- TestProfiles.cpp - Made-up profiles --------------------------------===//

#include "test/unit/profile/TestProfiles.h"
#include "format/Histogram.h"
#include "format/Packing.h"
#include "profile/io/MergedFile.h"
#include "profile/plan/Planner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <array>
#include <bit>
#include <fstream>

using namespace llvm;

namespace heapprof::test {

RawWriter::RawWriter(uint64_t RunId) : Strings("/bin/apphost") {
  Run.Id[0] = RunId;
  Run.DumpNumber = 1;
  Run.DurationNs = 1000;
  Run.Rank = raw::Run::NoRank;
  Run.Pid = RunId;
  Run.Flags = raw::Run::CountsAccesses | raw::Run::Exited;
  Run.Program = {5, 3};
  Run.Host = {8, 4};
  Modules.push_back(
      {.Path = {0, 8}, .BuildId = {0, 0}, .Flags = raw::Module::Instrumented});
}

raw::Context &RawWriter::add(ArrayRef<uint64_t> Stack, uint64_t Count,
                             uint64_t Size) {
  raw::Context C{};
  for (uint64_t Address : reverse(Stack)) {
    Nodes.push_back({.Caller = C.Leaf, .Module = 0, .Address = Address});
    C.Leaf = Nodes.size();
  }
  if (Count != 0) {
    C.Allocations = C.LifetimeNsLow = Count;
    C.Bytes = Count * Size;
    C.Size = {Size, Size};
    C.LifetimeNs = {1, 1};
    C.NumSizeBuckets = C.NumLifetimeBuckets = 1;
    Buckets.push_back({histogram::bucketOf(Size), Count});
    Buckets.push_back({histogram::bucketOf(1), Count});
  }
  return Contexts.emplace_back(C);
}

template <typename T> static void append(std::string &Out, const T &Value) {
  Out.append(reinterpret_cast<const char *>(&Value), sizeof Value);
}

raw::Usage &RawWriter::addUsage(raw::ByteTotals Totals,
                                ArrayRef<raw::Stretch> Counts) {
  append_range(Stretches, Counts);
  return Usages.emplace_back(raw::Usage{Totals, /*Type=*/{},
                                        static_cast<uint32_t>(Counts.size()),
                                        /*Flags=*/0, /*Shared=*/{}});
}

raw::String RawWriter::addType(uint32_t Size, StringRef Layout,
                               ObjectType::Shape Form) {
  const uint32_t Begin = Strings.size();
  append(Strings, detail::Type{Size, /*Prefix=*/0, Form,
                               static_cast<uint32_t>(Layout.size())});
  Strings += Layout;
  return {Begin, static_cast<uint32_t>(Strings.size() - Begin)};
}

/// Returns the elements of a Packed section.
template <typename T>
static std::string pack(raw::SectionKind Kind, const std::vector<T> &Elements) {
  constexpr size_t NumWords = sizeof(T) / sizeof(uint64_t);
  std::string Packed;
  append(Packed, raw::SectionHeader{Kind, sizeof(T), Elements.size()});
  std::array<uint64_t, NumWords> Last = {};
  for (const T &Element : Elements) {
    const auto Next = std::bit_cast<decltype(Last)>(Element);
    char Bytes[raw::packing::maxPackedSize(NumWords)];
    Packed.append(Bytes, raw::packing::pack(Next, Last.data(), Bytes));
    Last = Next;
  }
  return Packed;
}

std::string RawWriter::bytes() const {
  std::string Body;
  uint32_t NumSections = 0;
  auto Section = [&](raw::SectionKind Kind, const auto &Elements) {
    uint32_t Size = sizeof Elements[0];
    uint32_t Tail = FromTheFuture && Size > 1 ? 12 : 0;
    append(Body, raw::SectionHeader{Kind, Size + Tail, Elements.size()});
    for (const auto &Element : Elements) {
      append(Body, Element);
      Body.append(Tail, '?');
    }
    Body.resize(alignTo(Body.size(), 8));
    ++NumSections;
  };
  auto Table = [&](raw::SectionKind Kind, const auto &Elements) {
    if (Packs)
      Section(raw::SectionKind::Packed, pack(Kind, Elements));
    else
      Section(Kind, Elements);
  };
  if (FromTheFuture)
    Section(static_cast<raw::SectionKind>(99), Strings);
  Section(raw::SectionKind::Run, ArrayRef(Run));
  Section(raw::SectionKind::Strings, Strings);
  Section(raw::SectionKind::Modules, Modules);
  Table(raw::SectionKind::Nodes, Nodes);
  Table(raw::SectionKind::Contexts, Contexts);
  Table(raw::SectionKind::Buckets, Buckets);
  if (!Usages.empty()) {
    Section(raw::SectionKind::Usages, Usages);
    Section(raw::SectionKind::Stretches, Stretches);
  }

  std::string File;
  append(File,
         raw::FileHeader{
             raw::Magic, Packs ? raw::PackedVersion : raw::Version, NumSections,
             sizeof(raw::FileHeader) + Body.size() + sizeof(raw::Trailer)});
  File += Body;
  append(File, raw::Trailer{});
  reseal(File);
  return File;
}

void reseal(std::string &RawBytes) {
  RawBytes.resize(RawBytes.size() - sizeof(raw::Trailer));
  append(RawBytes, raw::extendChecksum(raw::ChecksumSeed, RawBytes.data(),
                                       RawBytes.size()));
}

SourceFrame call(std::string Function, std::string File, uint32_t Line) {
  return {
      .Function = std::move(Function), .File = std::move(File), .Line = Line};
}

std::vector<SourceFrame> FakeSymbolizer::symbolize(const ModuleId &,
                                                   uint64_t Address) {
  ++NumCalls;
  if (auto It = Special.find(Address); It != Special.end())
    return It->second;
  uint32_t Line = Address >> 4;
  return {call("f" + std::to_string(Line), "app.c", Line)};
}

Expected<std::string> encodeWithPlan(const Profile &P) {
  return encodeMergedFile(P, hints::makePlan(P));
}

void ProfileTest::SetUp() {
  SmallString<128> Path;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("heapprof-test", Path));
  Folder = Path.str();
}

void ProfileTest::TearDown() {
  EXPECT_FALSE(sys::fs::remove_directories(Folder));
}

std::string ProfileTest::save(StringRef Bytes, StringRef Name) {
  std::string Path =
      Folder + "/" + (Name.empty() ? std::to_string(++NumFiles) : Name.str());
  EXPECT_TRUE(std::ofstream(Path) << std::string_view(Bytes));
  return Path;
}

std::string ProfileTest::save(const Profile &P) {
  return save(cantFail(encodeUnchecked(P, /*Hints=*/{})));
}

Profile ProfileTest::load(ArrayRef<std::string> Paths,
                          ArrayRef<ThresholdOverride> Overrides) {
  Profile P;
  EXPECT_EQ(toString(loadProfiles(Paths, Symbols, Overrides).moveInto(P)), "");
  return P;
}

std::string ProfileTest::loadError(ArrayRef<std::string> Paths) {
  return toString(loadProfiles(Paths, Symbols).takeError());
}

std::string functions(const Profile &P, const Context &C) {
  SmallVector<StringRef> Names;
  for (const Node &N : P.stack(C))
    Names.push_back(P.string(P.frame(N).Function));
  return join(Names, " ");
}

testing::AssertionResult contains(StringRef Text, StringRef Part) {
  return testing::AssertionResult(Text.contains(Part))
         << "looked for \"" << Part.str() << "\" in:\n"
         << Text.str();
}

} // namespace heapprof::test
