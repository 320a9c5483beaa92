//===- ProfilePath.cpp - Where the tool saves a raw profile ---------------===//

#include "tools/profdata-heap/record/ProfilePath.h"
#include "profile/io/RawFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <map>

using namespace llvm;
using namespace heapprof;

static std::string expand(StringRef Pattern, const RawFile &File) {
  // The process has chosen these, and must not choose a folder.
  const auto AsName = [&](raw::String Text) {
    std::string Name = File.string(Text).str();
    std::ranges::replace_if(
        Name, [](char C) { return C == '/' || (C >= 0 && C < ' '); }, '_');
    return Name == ".." ? "__" : Name;
  };
  const std::map<char, std::string> Fields = {
      {'e', AsName(File.Run.Program)},
      {'h', AsName(File.Run.Host)},
      {'n', "1"},
      {'p', std::to_string(File.Run.Pid)},
      {'r', "0"},
      {'t', std::to_string(std::time(nullptr))},
      {'%', "%"}};
  std::string Path;
  for (; !Pattern.empty(); Pattern = Pattern.drop_front()) {
    if (Pattern.size() > 1 && Pattern[0] == '%' &&
        Fields.contains(Pattern[1])) {
      Pattern = Pattern.drop_front();
      Path += Fields.at(Pattern[0]);
    } else {
      Path += Pattern[0];
    }
  }
  return Path;
}

Expected<std::string> heapprof::claimProfilePath(StringRef Pattern,
                                                 StringRef RawProfile) {
  Expected<RawFile> File = RawFile::parse(RawProfile);
  if (!File)
    return File.takeError();
  std::string Plain = expand(Pattern, *File);
  if (sys::fs::is_directory(Plain) && !Plain.ends_with('/'))
    Plain += '/';
  if (Plain.empty() || Plain.ends_with('/'))
    Plain += expand("heapprof.%e.%h.%p.heapraw", *File);
  if (const StringRef Folder = sys::path::parent_path(Plain); !Folder.empty())
    if (const std::error_code Cause = sys::fs::create_directories(Folder))
      return createFileError(Folder, Cause);

  StringRef Stem = Plain;
  const StringRef Suffix = Stem.consume_back(".heapraw") ? ".heapraw" : "";
  std::string Path = Plain;
  sys::fs::file_status Status;
  for (unsigned Number = 1; !sys::fs::status(Path, Status) &&
                            is_regular_file(Status) && Status.getSize() != 0;
       ++Number)
    Path = (Stem + "." + Twine(Number) + Suffix).str();
  return Path;
}
