//===- GroupMatching.cpp - Match the groups of two versions ---------------===//
//
// A site is matched by its distance from the start of its function. Folders
// count only where one version has several files of a name.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/compare/Matching.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

static void addSharedNames(const Profile &P, StringSet<> &Shared) {
  StringMap<StringId> ByName;
  for (const Frame &F : P.Frames) {
    const StringRef Name = sys::path::filename(P.string(F.File));
    if (ByName.try_emplace(Name, F.File).first->second != F.File)
      Shared.insert(Name);
  }
}

static auto keyOf(const View &V, const Context &C, Grouping By,
                  const StringSet<> &SharedNames) {
  const Profile &P = V.profile();
  const Frame F = Groups::sharedPart(V, V.siteOf(C), By);
  const StringRef Name = sys::path::filename(P.string(F.File));
  const bool HasSource = F.File != NoString;
  return std::tuple(P.string(F.Function),
                    SharedNames.contains(Name) ? P.string(F.File) : Name,
                    HasSource ? StringRef() : P.string(F.Module),
                    F.Line - F.FunctionLine, F.Column, F.Offset);
}

std::vector<Match> compare::matchGroups(const View &Base, const View &New,
                                        Grouping By) {
  StringSet<> Shared;
  addSharedNames(Base.profile(), Shared);
  addSharedNames(New.profile(), Shared);
  std::map<decltype(keyOf(New, Context(), By, Shared)), Match> ByKey;
  for (const Context &C : Base.profile().Contexts)
    ByKey[keyOf(Base, C, By, Shared)].Base.push_back(&C);
  for (const Context &C : New.profile().Contexts)
    ByKey[keyOf(New, C, By, Shared)].New.push_back(&C);
  std::vector<Match> All;
  for (Match &M : make_second_range(ByKey)) {
    M.Kind =
        M.Base.empty() || M.New.empty() ? MatchKind::None : MatchKind::Site;
    All.push_back(std::move(M));
  }
  return All;
}
