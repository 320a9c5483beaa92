//===- ForeignProfile.cpp - Read the files of other profilers -------------===//

#include "profile/import/ForeignProfile.h"
#include "profile/io/InputFile.h"
#include "llvm/ADT/StringExtras.h"
#include <string>
#include <utility>

using namespace llvm;
using namespace heapprof;

namespace {
enum class Tool : uint8_t { Unknown, Jemalloc, Gperftools, Heaptrack };
} // namespace

static Tool identifyTool(StringRef Start) {
  if (Start.starts_with("heap_v2/"))
    return Tool::Jemalloc;
  if (Start.starts_with("heap profile:"))
    return Tool::Gperftools;
  // "v 10400 3", unlike a vertex of a 3D model.
  auto [Release, Format] =
      getToken(Start, "\r\n").first.rtrim().substr(2).split(' ');
  return Start.starts_with("v ") && Release.size() >= 5 &&
                 all_of(Release, isHexDigit) && all_of(Format, isHexDigit)
             ? Tool::Heaptrack
             : Tool::Unknown;
}

/// Whether \p Line is blank, or a message of gperftools or jemalloc.
static bool isAllocatorsNote(StringRef Line) {
  Line = Line.ltrim();
  return Line.empty() || Line.starts_with("%warn") ||
         Line.starts_with("<jemalloc>");
}

static bool isText(StringRef Line) { return !Line.contains('\0'); }

/// Moves \p Lines to the header of a dump, if only notes come before it.
/// \p Start is the beginning of the text.
static Tool skipNotes(LineReader &Lines, StringRef Start,
                      bool (*IsNote)(StringRef)) {
  constexpr unsigned MaxNotes = 1000;
  if (!IsNote(Start))
    return Tool::Unknown;
  for (unsigned Notes = 0; Notes <= MaxNotes && Lines.next(); ++Notes) {
    // A note may begin with the words of a header, but not with its number.
    StringRef Rest = Lines.line();
    if ((Rest.consume_front("heap_v2/") ||
         Rest.consume_front("heap profile:")) &&
        !Rest.ltrim().take_while(isDigit).empty()) {
      Lines.putBack();
      return identifyTool(Lines.line());
    }
    if (!IsNote(Lines.line()))
      break;
  }
  return Tool::Unknown;
}

bool heapprof::looksImportable(ByteSource Source) {
  LineReader Lines(std::move(Source));
  const StringRef Start = expectedToOptional(Lines.start()).value_or("");
  // Any other text might be a log or a document that only quotes a header.
  return identifyTool(Start) != Tool::Unknown ||
         (!Start.empty() &&
          skipNotes(Lines, Start, isAllocatorsNote) != Tool::Unknown);
}

Expected<ForeignProfile> heapprof::importProfile(ByteSource Source) {
  LineReader Lines(std::move(Source));
  std::string Start;
  if (Error E = Lines.start().moveInto(Start))
    return E;
  Tool Writer = identifyTool(Start);
  if (Writer == Tool::Unknown)
    Writer = skipNotes(Lines, Start, isText);
  switch (Writer) {
  case Tool::Jemalloc:
    return readJemalloc(Lines);
  case Tool::Gperftools:
    return readGperftools(Lines);
  case Tool::Heaptrack:
    return readHeaptrack(Lines);
  case Tool::Unknown:
    break;
  }
  return makeForeignError(Start);
}
