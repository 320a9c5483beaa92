//===- DumpParser.cpp - Parse jemalloc's and gperftools' text -------------===//
//
// Counts are written "LIVE: BYTES [ALLOCATED: BYTES]".
//
//   heap_v2/INTERVAL              heap profile: COUNTS @ heapprofile
//     t*: COUNTS                  COUNTS @ ADDRESS...
//   @ ADDRESS...
//     t*: COUNTS                  MAPPED_LIBRARIES:
//     t0: COUNTS                  ...
//
//   MAPPED_LIBRARIES:
//   ...
//
//===----------------------------------------------------------------------===//

#include "profile/import/HeapDump.h"
#include "profile/model/ProfileBuilder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include <cmath>
#include <tuple>
#include <utility>

using namespace llvm;
using namespace heapprof;
using Amount = HeapDump::Amount;

/// The most frames that each writer records by default.
constexpr size_t JemallocDepth = 128;
constexpr size_t HeapProfilerDepth = 32;
constexpr size_t HeapSampleDepth = 31;

/// These skip blanks, and take what follows if it is as expected.
static bool take(StringRef &Text, StringRef Word) {
  Text = Text.ltrim();
  return Text.consume_front(Word);
}

static bool take(StringRef &Text, uint64_t &Value, unsigned Radix = 10) {
  Text = Text.ltrim();
  return !Text.consumeInteger(Radix, Value);
}

static bool take(StringRef &Text, Amount &A) {
  return take(Text, A.Objects) && take(Text, ":") && take(Text, A.Bytes);
}

static bool takeCounts(StringRef &Text, HeapDump::Stack &S) {
  return take(Text, S.Live) && take(Text, "[") && take(Text, S.Allocated) &&
         take(Text, "]");
}

namespace {

/// Scales up one column of samples. Each fraction is carried over to the next
/// stack, so that rounding does not add up in the total.
class Scaler {
public:
  /// Fails on an overflow.
  bool scale(Amount &A, uint64_t Interval) {
    if (A.Objects == 0 || A.Bytes == 0)
      return true;
    const double Mean =
        static_cast<double>(A.Bytes) / static_cast<double>(A.Objects);
    // How many objects went unseen for each one that was sampled.
    const double Unseen = 1 / std::expm1(Mean / static_cast<double>(Interval));
    return raise(A.Objects, Unseen, ObjectsCarry) &&
           raise(A.Bytes, Unseen, BytesCarry);
  }

private:
  static bool raise(uint64_t &Value, double Share, double &Carry) {
    double More = 0;
    Carry = std::modf((static_cast<double>(Value) * Share) + Carry, &More);
    return More < 0x1p63 &&
           !__builtin_add_overflow(Value, static_cast<uint64_t>(More), &Value);
  }

  double ObjectsCarry = 0;
  double BytesCarry = 0;
};

class DumpParser {
public:
  explicit DumpParser(LineReader &Lines) : Lines(Lines) {}

  Expected<HeapDump> parseJemalloc();
  Expected<HeapDump> parseGperftools();

private:
  /// Hands over each line that is not blank, up to the memory map.
  Error forEachLine(function_ref<Error(StringRef)> Parse);
  Error parseAddresses(StringRef Text, size_t CutDepth, HeapDump::Stack &S);
  Error parseMapping(StringRef Text);
  Error addStack(HeapDump::Stack S);
  void addUnlistedStacks();
  Expected<HeapDump> finish();

  LineReader &Lines;
  HeapDump Dump;
  HeapDump::Stack Header;
  /// The mean bytes between samples, or 0.
  uint64_t Interval = 0;
  Scaler LiveScaler;
  Scaler AllocatedScaler;
  bool SawMap = false;
  uint64_t StackEnd = 0;
  uint64_t HeapStart = 0;
  MD5 Content;
};

} // namespace

Error DumpParser::forEachLine(function_ref<Error(StringRef)> Parse) {
  while (Lines.next()) {
    if (Error E = Lines.countKept(1))
      return E;
    const StringRef Line = Lines.line().trim();
    Content.update(Line);
    if (Line == "MAPPED_LIBRARIES:")
      SawMap = true;
    else if (!Line.empty())
      if (Error E = SawMap ? parseMapping(Line) : Parse(Line))
        return E;
  }
  return Lines.takeError();
}

Error DumpParser::parseAddresses(StringRef Text, size_t CutDepth,
                                 HeapDump::Stack &S) {
  while (!Text.empty())
    if (!take(Text, "0x") || !take(Text, S.Addresses.emplace_back(), 16))
      return Lines.corrupt("expected an address");
  if (S.Addresses.size() == CutDepth)
    S.Kind = StackKind::Truncated;
  return Lines.countKept(S.Addresses.size());
}

Error DumpParser::parseMapping(StringRef Text) {
  HeapDump::Mapping M;
  auto TakeWord = [&](StringRef &Word) {
    std::tie(Word, Text) = getToken(Text);
    return true;
  };
  StringRef Permissions;
  StringRef Device;
  if (!(take(Text, M.Start, 16) && take(Text, "-") && take(Text, M.End, 16) &&
        TakeWord(Permissions) && take(Text, M.FileOffset, 16) &&
        TakeWord(Device) && take(Text, M.Inode)) ||
      M.End < M.Start)
    return Lines.corrupt("expected a line of the memory map");
  Text = Text.ltrim();
  // A whole map ends in one of the kernel's areas.
  if (!Lines.lineIsTerminated() && !Text.ends_with("]"))
    return Lines.truncated("the end of this line");
  if (Text == "[stack]")
    StackEnd = M.End;
  if (Text == "[heap]")
    HeapStart = M.Start;
  Text.consume_back(" (deleted)");
  if (!Text.empty() && !Text.starts_with("[")) {
    M.Path = Text;
    M.IsCode = Permissions.contains('x');
    Dump.Mappings.push_back(std::move(M));
  }
  return Error::success();
}

Error DumpParser::addStack(HeapDump::Stack S) {
  if (!Dump.CountsAllocations)
    S.Allocated = {};
  const std::pair Seen(S.Live, S.Allocated);
  if (Seen == std::pair<Amount, Amount>())
    return Error::success();
  if (Interval != 0 && !(LiveScaler.scale(S.Live, Interval) &&
                         AllocatedScaler.scale(S.Allocated, Interval)))
    return Lines.atLine(makeOverflowError());
  Dump.Estimated |= Seen != std::pair(S.Live, S.Allocated);
  Dump.Stacks.push_back(std::move(S));
  return Error::success();
}

/// gperftools lists only as many stacks as fit into its buffer, but its header
/// counts them all.
void DumpParser::addUnlistedStacks() {
  auto Deduct = [](Amount &From, const Amount &Part) {
    From.Objects -= std::min(From.Objects, Part.Objects);
    From.Bytes -= std::min(From.Bytes, Part.Bytes);
  };
  HeapDump::Stack Rest = Header;
  Rest.Kind = StackKind::Overflow;
  for (const HeapDump::Stack &S : Dump.Stacks) {
    Deduct(Rest.Live, S.Live);
    Deduct(Rest.Allocated, S.Allocated);
  }
  if (Rest.Allocated.Objects != 0)
    Dump.Stacks.push_back(std::move(Rest));
}

Expected<HeapDump> DumpParser::finish() {
  if (!SawMap)
    return Lines.truncated("the MAPPED_LIBRARIES section");
  sort(Dump.Mappings,
       [](const auto &A, const auto &B) { return A.Start < B.Start; });
  Dump.ProgramPath = Dump.findProgram(HeapStart);
  if (Dump.Mappings.empty()) {
    Dump.Layout = Content.final().low();
  } else {
    // Other files may be mapped below the program between two dumps.
    const HeapDump::Mapping &Program =
        *find_if(Dump.Mappings, [&](const HeapDump::Mapping &M) {
          return Dump.ProgramPath.empty() || M.Path == Dump.ProgramPath;
        });
    Dump.Layout = MD5Hash(utohexstr(Program.Start) + " " + utohexstr(StackEnd) +
                          " " + Program.Path);
  }
  Dump.Estimated |= Interval > 1;
  Dump.FileSize = Lines.fileSize();
  return std::move(Dump);
}

Expected<HeapDump> DumpParser::parseJemalloc() {
  bool SawVersion = false;
  bool SawHeader = false;
  std::optional<HeapDump::Stack> Uncounted;
  auto Parse = [&](StringRef Text) -> Error {
    if (!std::exchange(SawVersion, true))
      return take(Text, "heap_v2/") && take(Text, Interval) && Text.empty()
                 ? Error::success()
                 : Lines.corrupt("expected 'heap_v2/' and an interval");
    if (take(Text, "@")) {
      if (Uncounted || !SawHeader)
        return Lines.corrupt("expected a 't*:' line");
      return parseAddresses(Text, JemallocDepth, Uncounted.emplace());
    }
    // The counts of single threads, which may have names, are parts of "t*".
    uint64_t Thread = 0;
    HeapDump::Stack Counts;
    const bool IsSum = take(Text, "t*");
    if (!(IsSum || (take(Text, "t") && take(Text, Thread))) ||
        !take(Text, ":") || !takeCounts(Text, Counts))
      return Lines.corrupt("expected a stack or its counts");
    if (!IsSum)
      return Error::success();
    // Without prof_accum, the second pair of counts is always zero.
    Dump.CountsAllocations |= Counts.Allocated != Amount();
    if (!std::exchange(SawHeader, true))
      return Error::success();
    if (!Uncounted)
      return Lines.corrupt("these counts have no stack");
    Counts.Kind = Uncounted->Kind;
    Counts.Addresses = std::move(Uncounted->Addresses);
    Uncounted.reset();
    return addStack(std::move(Counts));
  };
  if (Error E = forEachLine(Parse))
    return E;
  if (Uncounted || !SawHeader)
    return Lines.truncated("a 't*:' line");
  return finish();
}

Expected<HeapDump> DumpParser::parseGperftools() {
  bool SawHeader = false;
  auto ParseHeader = [&](StringRef Text) -> Error {
    if (!Lines.lineIsTerminated() || !take(Text, "heap profile:") ||
        !takeCounts(Text, Header) || !take(Text, "@"))
      return Lines.corrupt("expected 'heap profile:', counts and a type");
    const bool IsExact = Text.ltrim() == "heapprofile";
    // A sample of the live heap only repeats its counts in the second pair.
    Dump.CountsAllocations = IsExact || (Header.Allocated != Header.Live &&
                                         Header.Allocated != Amount());
    if (IsExact)
      return Error::success();
    if (take(Text, "heap_v2/") && take(Text, Interval) && Text.empty()) {
      // Reading this as an empty heap would let it pass any budget.
      if (Interval == 0 && Header.Live == Amount() &&
          Header.Allocated == Amount())
        return Lines.atLine(createStringError(
            "sampling was off, so this dump has no data; run the program with "
            "TCMALLOC_SAMPLE_PARAMETER=524288"));
      return Error::success();
    }
    return Lines.atLine(
        createStringError("of gperftools' profiles, only the types "
                          "'heapprofile' and 'heap_v2' can be read"));
  };
  auto Parse = [&](StringRef Text) -> Error {
    if (!std::exchange(SawHeader, true))
      return ParseHeader(Text);
    HeapDump::Stack S;
    if (!takeCounts(Text, S) || !take(Text, "@"))
      return Lines.corrupt("expected counts and a stack");
    if (Error E = parseAddresses(
            Text, Interval == 0 ? HeapProfilerDepth : HeapSampleDepth, S))
      return E;
    return addStack(std::move(S));
  };
  if (Error E = forEachLine(Parse))
    return E;
  if (Interval == 0)
    addUnlistedStacks();
  return finish();
}

Expected<HeapDump> heapprof::readJemalloc(LineReader &Lines) {
  return DumpParser(Lines).parseJemalloc();
}

Expected<HeapDump> heapprof::readGperftools(LineReader &Lines) {
  return DumpParser(Lines).parseGperftools();
}
