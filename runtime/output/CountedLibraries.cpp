//===- CountedLibraries.cpp - Whose accesses `record` counts --------------===//

#include "runtime/output/CountedLibraries.h"

#include "format/RawProfile.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/OutputPath.h"
#include "runtime/tracking/CountingPolicy.h"

namespace heapprof::rt {

/// Each has a space before it and a comma after it.
static constinit Text<512> Names;
static bool HasUnnamed = false;
static bool HasUncounted = false;

void CountedLibraries::add(std::string_view Path) {
  AreAny = true;
  const Text<256> New(' ', fileNameOf(Path), ',');
  if (std::string_view(Names).find(New) != std::string_view::npos)
    return;
  if (decltype(Names)(Names, New).wasCut())
    HasUnnamed = true;
  else
    Names.append(New);
}

void CountedLibraries::addUncounted(std::string_view Path, const char *Reason) {
  HasUncounted = true;
  Caveats::warn("uncounted_library", "the accesses of ", fileNameOf(Path),
                " are not counted, as ", Reason);
}

uint32_t CountedLibraries::flagsOfRun() {
  if (!areAny())
    return 0;
  return raw::Run::OnlyLibraries | (HasUncounted || ThePolicy->hasRunOutOfRoom()
                                        ? raw::Run::UncountedLibrary
                                        : 0);
}

std::string_view CountedLibraries::describe() {
  static constinit Text<768> Message;
  return Message.assign(
      "only the accesses of", Names,
      HasUnnamed ? " and of other libraries," : "",
      " built with -fheap-profile, were counted; the rest of the program may "
      "use any object more than its counts show");
}

} // namespace heapprof::rt
