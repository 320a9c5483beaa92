//===- ForeignProfile.cpp - Read the files of other profilers -------------===//

#include "profile/import/ForeignProfile.h"
#include "profile/io/InputFile.h"
#include "llvm/ADT/StringExtras.h"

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

bool heapprof::looksImportable(ByteSource Source) {
  LineReader Lines(std::move(Source));
  return identifyTool(expectedToOptional(Lines.start()).value_or("")) !=
         Tool::Unknown;
}

Expected<ForeignProfile> heapprof::importProfile(ByteSource Source) {
  LineReader Lines(std::move(Source));
  Expected<StringRef> Start = Lines.start();
  if (!Start)
    return Start.takeError();
  switch (identifyTool(*Start)) {
  case Tool::Jemalloc:
    return readJemalloc(Lines);
  case Tool::Gperftools:
    return readGperftools(Lines);
  case Tool::Heaptrack:
    return readHeaptrack(Lines);
  case Tool::Unknown:
    break;
  }
  return makeForeignError(*Start);
}
