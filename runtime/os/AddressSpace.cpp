//===- AddressSpace.cpp - What is mapped, and what is resident ------------===//

#include "runtime/os/AddressSpace.h"
#include "runtime/os/Process.h"

#include <algorithm>
#include <charconv>
#include <linux/ioctl.h>
#include <span>
#include <string_view>

namespace heapprof::rt::os {

using std::string_view;

/// Cuts lines that are longer than any field of interest. Returns whether there
/// was a line.
template <typename Visitor>
static bool forEachLine(const char *Path, Visitor Visit) {
  static char Buffer[4096];
  const File In = File::openToRead(Path);
  char Line[160];
  size_t Length = 0;
  uint64_t Offset = 0;
  while (const size_t Size = In.readAt(Offset, Buffer, sizeof Buffer)) {
    Offset += Size;
    for (const char Character : std::span(Buffer, Size)) {
      if (Character == '\n') {
        Visit(string_view(Line, Length));
        Length = 0;
      } else if (Length < sizeof Line) {
        Line[Length++] = Character;
      }
    }
  }
  return Offset != 0;
}

/// Removes the first word of \p Line, and returns it.
static string_view takeWord(string_view &Line) {
  const auto IsBlank = [](char C) { return C == ' ' || C == '\t'; };
  const char *Begin = std::ranges::find_if_not(Line, IsBlank);
  const char *End = std::find_if(Begin, Line.end(), IsBlank);
  Line = {End, Line.end()};
  return {Begin, End};
}

/// Reads the "12 kB" that follows the name of a field.
static uint64_t readKibibytes(string_view Rest) {
  const string_view Digits = takeWord(Rest);
  uint64_t Count = 0;
  std::from_chars(Digits.begin(), Digits.end(), Count);
  return Count << 10;
}

/// Reads "7f00-7f80 rw-p OFFSET DEVICE INODE NAME". \p GuardEnd is where the
/// last area ended that could be the guard of a stack.
static Area readHeading(string_view Line, uintptr_t &GuardEnd) {
  constexpr size_t MaxGuardSize = size_t{64} << 10;
  Area New;
  const string_view Bounds = takeWord(Line);
  const char *Dash =
      std::from_chars(Bounds.begin(), Bounds.end(), New.Range.Begin, 16).ptr;
  std::from_chars(Dash + 1, Bounds.end(), New.Range.End, 16);
  const string_view Access = takeWord(Line);
  const bool IsReadable = Access.starts_with('r');
  New.IsPrivateAndWritable = Access.starts_with("rw") && Access.ends_with('p');
  takeWord(Line);
  takeWord(Line);
  New.IsFile = takeWord(Line) != "0";
  New.IsLikeStack = takeWord(Line) == "[stack]" || New.Range.Begin == GuardEnd;
  if (!IsReadable && !New.IsFile && New.Range.size() <= MaxGuardSize)
    GuardEnd = New.Range.End;
  return New;
}

static bool hasOurFlags(string_view Flags) {
  bool IsRandom = false;
  bool IsSparse = false;
  while (!Flags.empty()) {
    const string_view Flag = takeWord(Flags);
    IsRandom |= Flag == "rr";
    // Which of these a kernel shows depends on how it is set up.
    IsSparse |= Flag == "nh" || Flag == "nr";
  }
  return IsRandom && IsSparse;
}

bool forEachArea(void (*Visit)(void *, const Area &), void *Argument) {
  Area Current;
  uintptr_t GuardEnd = 0;
  return forEachLine("/proc/thread-self/smaps", [&](string_view Line) {
    string_view Rest = Line;
    const string_view Field = takeWord(Rest);
    if (!Field.ends_with(':')) {
      Current = readHeading(Line, GuardEnd);
    } else if (Field == "Rss:") {
      Current.ResidentBytes = readKibibytes(Rest);
    } else if (Field == "Swap:") {
      Current.SwappedBytes = readKibibytes(Rest);
    } else if (Field == "VmFlags:") { // It is the last.
      Current.IsOurs = !Current.IsFile && hasOurFlags(Rest);
      Visit(Argument, Current);
    }
  });
}

uint64_t highestResidentBytes() {
  uint64_t Bytes = 0;
  forEachLine("/proc/thread-self/status", [&](string_view Line) {
    if (takeWord(Line) == "VmHWM:")
      Bytes = readKibibytes(Line);
  });
  return Bytes;
}

void PageMap::moveWindowTo(uintptr_t Address) {
  const size_t Span = std::size(Entries) * pageSize();
  Window = {alignDown(Address, Span), alignDown(Address, Span) + Span};
  const size_t Size = Map.readAt(Window.Begin / pageSize() * sizeof *Entries,
                                 Entries, sizeof Entries);
  std::fill(Entries + (Size / sizeof *Entries), std::end(Entries), InRam);
}

/// PAGEMAP_SCAN passes over missing page tables at once. Older headers lack it.
std::optional<uintptr_t> PageMap::askForNextData(AddressRange Range) const {
  constexpr uint64_t PresentOrSwapped = (1U << 3) | (1U << 4);
  struct {
    uint64_t Begin, End, Categories;
  } Found = {};
  struct {
    uint64_t Size = sizeof *this, Flags = 0, Begin = 0, End = 0, WalkEnd = 0;
    const void *Results = nullptr;
    uint64_t MaxResults = 1, MaxPages = 1, Inverted = 0, AllOf = 0;
    uint64_t AnyOf = PresentOrSwapped, Reported = PresentOrSwapped;
  } Query = {.Begin = Range.Begin,
             .End = alignUp(Range.End, pageSize()),
             .Results = &Found};
  const long Count =
      isInSandbox() ? -1 : Map.control(_IOWR('f', 16, decltype(Query)), &Query);
  if (Count < 0)
    return std::nullopt;
  return Count == 0 ? Range.End : Found.Begin;
}

uintptr_t PageMap::skipEmptyPages(AddressRange Range) {
  constexpr uint64_t WorthAsking = uint64_t{4} << 20;
  // Without the map, each page costs as if it were skipped.
  if (openError() != 0) {
    BytesToSkip -= std::min<uint64_t>(BytesToSkip, pageSize());
    return hasGivenUp() ? Range.End : Range.Begin;
  }
  for (uint64_t Skipped = 0; Range.Begin < Range.End && !hasGivenUp();
       Skipped += pageSize()) {
    if ((entryOf(Range.Begin) & (InRam | InSwap)) != 0)
      return Range.Begin;
    if (Skipped == WorthAsking)
      if (const std::optional<uintptr_t> Next = askForNextData(Range))
        return *Next;
    Range.Begin = alignUp(Range.Begin + 1, pageSize());
    BytesToSkip -=
        Skipped < WorthAsking ? 0 : std::min<uint64_t>(BytesToSkip, pageSize());
  }
  return Range.End;
}

uint64_t PageMap::residentBytesIn(AddressRange Range) {
  uint64_t Bytes = 0;
  for (Range.Begin = skipEmptyPages(Range); Range.Begin < Range.End;
       Range.Begin = skipEmptyPages(Range)) {
    const uintptr_t End =
        std::min(alignUp(Range.Begin + 1, pageSize()), Range.End);
    Bytes += isResident(Range.Begin) ? End - Range.Begin : 0;
    Range.Begin = End;
  }
  return Bytes;
}

uint64_t PageMap::residentBytesIn(AddressRange Part, const Area &Whole) {
  const uint64_t All = Whole.ResidentBytes;
  if (All == 0 || Part.size() == Whole.Range.size())
    return All;
  if (openError() == 0) {
    const uint64_t Bytes = residentBytesIn(Part);
    if (!hasGivenUp())
      return Bytes;
  }
  const double Share = static_cast<double>(Part.size()) /
                       static_cast<double>(Whole.Range.size());
  return static_cast<uint64_t>(Share * static_cast<double>(All));
}

} // namespace heapprof::rt::os
