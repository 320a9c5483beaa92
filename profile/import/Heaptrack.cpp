//===- Heaptrack.cpp - Read heaptrack's recordings ------------------------===//
//
// A recording has a record on each line, with numbers in hexadecimal:
//
//   v RELEASE FORMAT      X COMMAND             s LENGTH TEXT
//   i ADDRESS MODULE [FUNCTION [FILE LINE]]...  t ADDRESS CALLER
//   a SIZE TRACE          + KIND    - KIND      c MILLISECONDS
//   I PAGE_SIZE PAGES     R RESIDENT_PAGES
//
// The records s, i and t are numbered from 1, and 0 stands for none. Each a is
// a kind of object, numbered from 0.
//
// The contexts' shares of the peak need no second pass. Peaks are numbered, and
// a context that is about to change first notes its live bytes, if there was a
// new peak since it last changed.
//
//===----------------------------------------------------------------------===//

#include "format/Histogram.h"
#include "profile/import/ForeignProfile.h"
#include "profile/import/RunBuilder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace heapprof;

constexpr uint64_t LatestFormat = 3;
constexpr uint64_t FirstFormatWithLengths = 3;
/// heaptrack unwinds 64 frames, its own included.
constexpr uint32_t CutDepth = 62;
constexpr size_t MaxLevels = 512;
constexpr uint64_t NsPerMs = 1'000'000;

namespace {

struct Trace {
  RunBuilder::Stack Stack;
  uint32_t Depth = 0;
};

/// The objects of one size and one trace.
struct SizeAndTrace {
  uint64_t Size = 0;
  uint32_t Context = 0;
  uint64_t Allocations = 0;
  uint64_t Live = 0;
};

class HeaptrackReader {
public:
  explicit HeaptrackReader(LineReader &Lines) : Lines(Lines) {}

  Expected<Profile> read();

private:
  /// These take the line's next field.
  bool number(uint64_t &Value);
  template <typename T> const T *rowOf(const std::vector<T> &Table) {
    uint64_t Index = 0;
    return number(Index) && Index < Table.size() ? &Table[Index] : nullptr;
  }

  Error readEvent(bool Allocates);
  Error readRecord(char Type);
  Error readVersion();
  Error readString();
  Error readAddress();
  Error readTrace();
  Error readKind();
  Error readTime();
  Error readResident();

  Figures &beforeChange(uint32_t Context);
  void endLevel();
  Expected<Profile> finish();

  LineReader &Lines;
  StringRef Fields;
  RunBuilder Builder{Measure::Allocations | Measure::Sizes | Measure::Overlaps |
                     Measure::Temporary | Measure::Peak | Measure::Leaks};
  Run TheRun{.Exited = true};
  MD5 Hash;
  uint64_t Format = 0;
  /// The command's arguments may hold line ends.
  bool WithinCommand = false;
  bool SawTrailer = false;

  std::vector<StringId> Strings = {NoString};
  std::vector<RunBuilder::InlineChain> Addresses = {{}};
  std::vector<Trace> Traces = {{}};
  std::vector<SizeAndTrace> Kinds;

  uint64_t LiveBytes = 0;
  uint64_t LatestKind = 0;
  uint64_t PeakNumber = 0;
  /// For each context, the number of the peak that its BytesAtPeak describes.
  std::vector<uint64_t> NotedPeaks;
  /// The level that is not finished yet. It begins at the latest time stamp.
  Level Current;
  uint64_t LevelNs = NsPerMs;
  uint64_t ResidentLevelNs = NsPerMs;
  uint64_t PageSize = 0;
};

} // namespace

bool HeaptrackReader::number(uint64_t &Value) {
  size_t Size = 0;
  for (Value = 0; Size != Fields.size() && Fields[Size] != ' '; ++Size) {
    const unsigned Digit = hexDigitValue(Fields[Size]);
    if (Digit > 15 || Size == 16)
      return false;
    Value = (Value << 4) | Digit;
  }
  Fields = Fields.substr(Size + 1);
  return Size != 0;
}

Figures &HeaptrackReader::beforeChange(uint32_t Context) {
  Figures &F = Builder.figures(Context);
  if (std::exchange(NotedPeaks[Context], PeakNumber) != PeakNumber)
    F.BytesAtPeak = F.LeakedBytes;
  return F;
}

Error HeaptrackReader::readEvent(bool Allocates) {
  uint64_t Index = 0;
  if (!number(Index) || !Fields.empty() || Index >= Kinds.size())
    return Lines.corrupt("an event must name an earlier 'a' record");
  SizeAndTrace &Kind = Kinds[Index];
  Figures &F = beforeChange(Kind.Context);
  SawTrailer = false;
  if (!Allocates) {
    if (Kind.Live == 0)
      return Lines.corrupt("it frees an object that is not live");
    --Kind.Live;
    --F.LeakedObjects;
    F.LeakedBytes -= Kind.Size;
    LiveBytes -= Kind.Size;
    // As heaptrack_print counts, for which "no kind" and kind 0 are the same.
    F.Temporary += std::exchange(LatestKind, 0) == Index;
    return Error::success();
  }

  if (__builtin_add_overflow(F.Bytes, Kind.Size, &F.Bytes) ||
      __builtin_add_overflow(LiveBytes, Kind.Size, &LiveBytes))
    return Lines.atLine(makeOverflowError());
  ++Kind.Allocations;
  ++Kind.Live;
  F.Overlaps += F.LeakedObjects != 0;
  ++F.LeakedObjects;
  F.LeakedBytes += Kind.Size;
  LatestKind = Index;
  Current.Bytes = std::max(Current.Bytes, LiveBytes);
  if (LiveBytes > TheRun.PeakBytes) {
    TheRun.PeakBytes = LiveBytes;
    ++PeakNumber;
  }
  return Error::success();
}

Error HeaptrackReader::readVersion() {
  uint64_t Release = 0;
  if (Format != 0)
    return Lines.corrupt("a second recording begins");
  if (!number(Release) || !number(Format) || Format == 0)
    return Lines.corrupt("expected heaptrack's release and format version");
  if (Format > LatestFormat)
    return Lines.atLine(createStringError(
        "heaptrack's format version " + Twine(Format) +
        " is too new: this heapprof reads up to " + Twine(LatestFormat)));
  return Error::success();
}

Error HeaptrackReader::readString() {
  uint64_t Size = 0;
  if (Format >= FirstFormatWithLengths) {
    const bool HasSize = number(Size);
    // The string's own blanks may be among those that were trimmed.
    const size_t Blanks = Lines.line().size() - Lines.line().rtrim(' ').size();
    if (!HasSize || Size < Fields.size() || Size > Fields.size() + Blanks)
      return Lines.corrupt("the string does not have its stated length");
  }
  Strings.push_back(Builder.addString(Fields));
  return Error::success();
}

Error HeaptrackReader::readAddress() {
  auto Fail = [&] {
    return Lines.corrupt("a frame must be an address and earlier strings");
  };
  auto Name = [&](StringId &Id) {
    const StringId *Found = rowOf(Strings);
    Id = Found ? *Found : NoString;
    return Found != nullptr;
  };
  uint64_t Address = 0;
  StringId Path = NoString;
  if (!number(Address) || !Name(Path))
    return Fail();
  const std::string ModulePath = Builder.string(Path).str();
  const StringId Module = Builder.addString(sys::path::filename(ModulePath));

  RunBuilder::InlineChain &Chain = Addresses.emplace_back();
  do {
    Frame F{.Module = Module};
    uint64_t Line = 0;
    if ((!Fields.empty() && !Name(F.Function)) ||
        (!Fields.empty() && !(Name(F.File) && number(Line))))
      return Fail();
    // An unknown line may be written as -1.
    F.Line = isUInt<31>(Line) ? Line : 0;
    // The recording does not say where modules or functions begin.
    if (F.Function == NoString && F.Line == 0)
      F = {.Module = Module, .Offset = Address};
    Chain.push_back(Builder.addCall(F));
  } while (!Fields.empty());
  return Lines.countKept(Chain.size(), ModulePath.size());
}

Error HeaptrackReader::readTrace() {
  const RunBuilder::InlineChain *Chain = rowOf(Addresses);
  if (!Chain)
    return Lines.corrupt("a trace must name an earlier frame");
  const Trace *Caller = rowOf(Traces);
  if (!Caller)
    return Lines.corrupt("a trace's caller must be an earlier trace");
  Traces.push_back({Builder.push(Caller->Stack, *Chain), Caller->Depth + 1});
  return Lines.countKept(Chain->size());
}

Error HeaptrackReader::readKind() {
  uint64_t Size = 0;
  if (!number(Size) || !isUInt<63>(Size))
    return Lines.corrupt("expected an object's size");
  const Trace *T = rowOf(Traces);
  if (!T)
    return Lines.corrupt("an allocation must name an earlier trace");
  const uint32_t Context =
      Builder.contextOf(T->Stack, T->Depth == CutDepth ? StackKind::Truncated
                                                       : StackKind::Complete);
  if (Context == NotedPeaks.size())
    NotedPeaks.push_back(PeakNumber);
  Kinds.push_back({.Size = Size, .Context = Context});
  return Error::success();
}

/// Keeps one level for each LevelNs, which doubles when there are too many.
static void addLevel(std::vector<Level> &Levels, uint64_t &LevelNs, Level New) {
  auto Append = [&](Level L) {
    if (Levels.empty() || Levels.back().TimeNs / LevelNs != L.TimeNs / LevelNs)
      Levels.push_back(L);
    else
      Levels.back().Bytes = std::max(Levels.back().Bytes, L.Bytes);
  };
  Append(New);
  while (Levels.size() > MaxLevels) {
    LevelNs *= 2;
    for_each(std::exchange(Levels, {}), Append);
  }
}

void HeaptrackReader::endLevel() {
  addLevel(TheRun.Timeline, LevelNs, Current);
}

/// The figure includes heaptrack's own memory in the process.
Error HeaptrackReader::readResident() {
  Residency Now = {};
  Now.TimeNs = Current.TimeNs;
  if (uint64_t Pages = 0;
      !number(Pages) || __builtin_mul_overflow(Pages, PageSize, &Now.Resident))
    return Lines.corrupt("expected a number of resident pages");
  if (Now.Resident == 0)
    return Error::success();
  addLevel(TheRun.ResidentTimeline, ResidentLevelNs,
           {Now.TimeNs, Now.Resident});
  const Residency Peak = TheRun.Resident.value_or(Footprint()).Peak;
  TheRun.Resident = {Now.Resident > Peak.Resident ? Now : Peak, Now};
  return Error::success();
}

Error HeaptrackReader::readTime() {
  uint64_t Ms = 0;
  if (!number(Ms) || Ms >= std::numeric_limits<int64_t>::max() / NsPerMs)
    return Lines.corrupt("expected a time in milliseconds");
  endLevel();
  Current = {std::max(Current.TimeNs, Ms * NsPerMs), LiveBytes};
  return Error::success();
}

Error HeaptrackReader::readRecord(char Type) {
  switch (Type) {
  case 'v':
    return readVersion();
  case 's':
    return readString();
  case 'i':
    return readAddress();
  case 't':
    return readTrace();
  case 'a':
    return readKind();
  case 'c':
    return readTime();
  case 'X':
    TheRun.Program =
        Builder.addString(sys::path::filename(Fields.split(' ').first));
    WithinCommand = true;
    return Error::success();
  case 'A': // heaptrack was attached to a running process.
    TheRun.Exited = false;
    return Error::success();
  case '#':
    SawTrailer |= Fields.starts_with("ips: ");
    return Error::success();
  case 'I':
    return number(PageSize) ? Error::success()
                            : Lines.corrupt("expected the size of a page");
  case 'R':
    return readResident();
  case 'S': // A leak suppression.
    return Error::success();
  case 'x':
  case 'm':
    return Lines.atLine(createStringError(
        "this heaptrack recording is raw; on the machine that made it, pipe it "
        "through heaptrack_interpret as `heaptrack --raw` advised"));
  default:
    return Lines.corrupt("not a heaptrack record");
  }
}

Expected<Profile> HeaptrackReader::read() {
  while (Lines.next()) {
    const StringRef Line = Lines.line().rtrim(' ');
    WithinCommand =
        WithinCommand && !Line.starts_with("I ") && !Line.starts_with("s ");
    const char Type = Line.empty() || WithinCommand ? '#' : Line.front();
    if (Type != '#' && Line.size() > 1 && Line[1] != ' ')
      return Lines.corrupt("not a heaptrack record");
    Fields = Line.substr(2);
    if (Type == '+' || Type == '-') {
      if (Error E = readEvent(/*Allocates=*/Type == '+'))
        return E;
      continue;
    }
    Hash.update(Line);
    if (Error E = Lines.countKept(1))
      return E;
    if (Error E = readRecord(Type))
      return E;
  }
  if (Error E = Lines.takeError())
    return E;
  if (!SawTrailer)
    return Lines.truncated("heaptrack's closing '# ips:' line");
  return finish();
}

Expected<Profile> HeaptrackReader::finish() {
  for (const SizeAndTrace &Kind : Kinds) {
    if (Kind.Allocations == 0)
      continue;
    Hash.update(utohexstr(Kind.Allocations) + " ");
    Figures &F = beforeChange(Kind.Context);
    F.Allocations += Kind.Allocations;
    F.Size.add({Kind.Size, Kind.Size});
    Histogram Sizes;
    if (!Sizes.append({histogram::bucketOf(Kind.Size), Kind.Allocations}) ||
        !F.SizeHistogram.add(Sizes))
      return makeOverflowError();
  }
  endLevel();
  // The last millisecond counts, as in heaptrack_print.
  TheRun.DurationNs = Current.TimeNs + NsPerMs;
  const MD5::MD5Result Digest = Hash.final();
  TheRun.Id = makeUInt128(Digest.high(), Digest.low());
  return std::move(Builder).finish(std::move(TheRun), Lines.fileSize());
}

Expected<Profile> heapprof::readHeaptrack(LineReader &Lines) {
  return HeaptrackReader(Lines).read();
}
