//===- Embedding.cpp - Names and source lines for a page ------------------===//

#include "tools/profdata-heap/html/Embedding.h"
#include "profile/analysis/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::html;

constexpr size_t MaxPlaces = 4000;
constexpr uint64_t LinesAround = 3;
constexpr size_t MaxLineBytes = 200;
constexpr uint64_t MaxFileBytes = 32 << 20;
constexpr uint64_t MaxBytesRead = 512 << 20;

constexpr StringLiteral SourceExtensions[] = {
    ".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cppm", ".cu",
    ".h",   ".hh",  ".hpp", ".hxx", ".h++", ".cuh",  ".inl",
    ".ipp", ".tcc", ".tpp", ".l",   ".y",   ".rs"};

std::string html::printable(StringRef Text, size_t MaxBytes) {
  // Cut between characters, which have up to four bytes.
  size_t End = MaxBytes;
  while (End < Text.size() && End < MaxBytes + 3 && (Text[End] & 0xc0) == 0x80)
    ++End;
  return escapeForTerminal(Text.take_front(End)) +
         (End < Text.size() ? "..." : "");
}

FunctionKey html::functionOf(const Frame &F) {
  if (F.Function == NoString)
    return {NoString, F.Module, F.Offset};
  return {F.Function, F.File == NoString ? F.Module : F.File, 0};
}

/// Null unless \p Path is a source file that fits into \p Budget.
static std::unique_ptr<MemoryBuffer> openSource(StringRef Path,
                                                uint64_t &Budget) {
  SmallString<256> Real;
  sys::fs::file_status Status;
  if (sys::fs::real_path(Path, Real) ||
      !is_contained(SourceExtensions, sys::path::extension(Real).lower()) ||
      sys::fs::status(Real, Status) || !sys::fs::is_regular_file(Status) ||
      Status.getSize() > std::min(MaxFileBytes, Budget))
    return nullptr;
  Budget -= Status.getSize();
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFileSlice(
      Real, Status.getSize(), /*Offset=*/0, /*IsVolatile=*/true);
  if (!File || (*File)->getBuffer().contains('\0'))
    return nullptr;
  return std::move(*File);
}

static std::string expandTabs(StringRef Line) {
  constexpr size_t TabWidth = 4;
  std::string Text;
  for (char C : Line) {
    if (C == '\t')
      Text.append(TabWidth - (Text.size() % TabWidth), ' ');
    else
      Text += C;
  }
  return Text;
}

static SourceLines excerpt(StringRef Text, const std::set<uint64_t> &Wanted) {
  SourceLines Lines;
  Text.consume_front("\xef\xbb\xbf");
  auto Next = Wanted.begin();
  for (uint32_t Number = 1; !Text.empty() && Next != Wanted.end(); ++Number) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    if (Number + LinesAround >= *Next)
      Lines[Number] = printable(expandTabs(Line.rtrim()), MaxLineBytes);
    if (Number == *Next + LinesAround)
      ++Next;
  }
  return Lines;
}

std::map<StringId, SourceLines> html::readSources(const Profile &P,
                                                  ArrayRef<FrameId> Calls) {
  MapVector<StringId, std::set<uint64_t>> Places;
  size_t NumPlaces = 0;
  for (FrameId Id : Calls)
    if (const Frame &F = P.Frames[Id];
        F.File != NoString && F.Line != 0 && NumPlaces < MaxPlaces)
      NumPlaces += Places[F.File].insert(F.Line).second;

  std::map<StringId, SourceLines> Sources;
  uint64_t Budget = MaxBytesRead;
  for (const auto &[File, Lines] : Places)
    if (std::unique_ptr<MemoryBuffer> Text = openSource(P.string(File), Budget))
      Sources[File] = excerpt(Text->getBuffer(), Lines);
  return Sources;
}
