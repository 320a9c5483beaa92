//===- CallSites.cpp - The calls that can carry a hint --------------------===//

#include "profile/plan/CallSites.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <utility>

using namespace llvm;

namespace heapprof::hints {

namespace {
/// Numbers the distinct results of a function of the profile's strings.
class DerivedNames {
public:
  DerivedNames(const Profile &P, StringRef (*Derive)(StringRef))
      : P(P), Derive(Derive), Known(P.Strings.size()) {}

  const std::pair<StringRef, uint32_t> &operator[](StringId Id) {
    auto &[Name, Number] = Known[Id];
    if (Number == 0) {
      Name = Derive(P.string(Id));
      Number = Numbers.try_emplace(Name, Numbers.size() + 1).first->second;
    }
    return Known[Id];
  }

private:
  const Profile &P;
  StringRef (*Derive)(StringRef);
  std::vector<std::pair<StringRef, uint32_t>> Known;
  DenseMap<StringRef, uint32_t> Numbers;
};

/// Gives each source file one path. A profile that was merged from builds in
/// several checkouts has a path from each. Those checkouts show in the paths of
/// `main`, as a program has only one.
class SourcePaths {
public:
  explicit SourcePaths(const Profile &P);

  StringId operator[](StringId Path);

private:
  std::string inFirstCheckout(StringRef Path) const;

  const Profile &P;
  /// Maps the root of each checkout to that of the first.
  StringMap<StringRef> Roots;
  StringMap<StringId> Files;
  DenseMap<StringId, StringId> Known;
};
} // namespace

SourcePaths::SourcePaths(const Profile &P) : P(P) {
  DenseMap<std::pair<StringId, StringRef>, StringRef> Mains;
  for (const Frame &F : P.Frames) {
    if (P.string(F.Function) != "main" || F.File == NoString)
      continue;
    const StringRef Path = P.string(F.File);
    const StringRef First =
        Mains.try_emplace({F.Module, sys::path::filename(Path)}, Path)
            .first->second;
    if (Path == First)
      continue;
    const PathDifference Move(Path, First);
    // One checkout may lie within another, so the first needs an entry too.
    Roots.try_emplace(Move.ToRoot, Move.ToRoot);
    Roots.try_emplace(Move.FromRoot, Move.ToRoot);
  }
}

std::string SourcePaths::inFirstCheckout(StringRef Path) const {
  constexpr size_t MaxRootSize = 4096;
  for (StringRef Root = Path.take_front(MaxRootSize); !Root.empty();) {
    Root = PathDifference::parentOf(Root);
    if (const auto It = Roots.find(Root); It != Roots.end())
      return (It->second + Path.substr(Root.size())).str();
  }
  return Path.str();
}

StringId SourcePaths::operator[](StringId Path) {
  if (Roots.empty())
    return Path;
  const auto [It, IsNew] = Known.try_emplace(Path);
  if (IsNew)
    It->second =
        Files.try_emplace(inFirstCheckout(P.string(Path)), Path).first->second;
  return It->second;
}

/// Whether the name shows that a module has only one such function. A C name
/// never does. In C++, "L" before the length of a name marks a static function.
static bool isUniqueInModule(StringRef Function) {
  return Function.starts_with("_Z") && !Function.contains("_GLOBAL__N_") &&
         std::ranges::adjacent_find(Function, [](char A, char B) {
           return A == 'L' && isDigit(B);
         }) == Function.end();
}

/// The C++ library has its own copy of the code for strings. One optimization
/// level calls that where another inlines it, so only its callers can carry a
/// hint.
static bool isAlsoInLibrary(StringRef Function) {
  if (!Function.consume_front("_Z"))
    return false;
  Function.consume_front("N");
  Function.consume_front("K");
  if (!Function.consume_front("St3__1") && !Function.consume_front("St"))
    return Function.starts_with("Ss") || Function.starts_with("SaIcE");
  Function.consume_front("7__cxx11");
  return any_of(std::array{"12basic_stringIc", "plIc", "15__new_allocatorIcE",
                           "9allocatorIcE", "16allocator_traitsISaIcEE",
                           "16allocator_traitsINS_9allocatorIcEEE"},
                [&](StringRef Prefix) { return Function.starts_with(Prefix); });
}

CallSites::CallSites(const Profile &P) {
  DerivedNames Functions(P, sourceName);
  DerivedNames Files(P,
                     [](StringRef Path) { return sys::path::filename(Path); });
  SourcePaths Paths(P);
  // A header may be reached by several paths, as through a symbolic link. This
  // has the first for each function, file name and module.
  DenseMap<std::tuple<uint32_t, uint32_t, StringId>, StringId> FirstPaths;
  DenseMap<std::tuple<uint32_t, StringId, int32_t, uint32_t>, SiteId> Ids;
  // A run that was not instrumented does not say what the user builds.
  const bool AllInstrumented =
      std::ranges::all_of(P.Runs, &Run::CountsAccesses);
  auto MayBeRebuilt = [&](StringId Module) {
    return AllInstrumented ? binary_search(P.InstrumentedModules, Module)
                           : !isSystemLibrary(P.string(Module));
  };
  Ids.reserve(P.Frames.size());
  SiteOfFrame.reserve(P.Frames.size());
  for (const Frame &F : P.Frames) {
    if (F.Function == NoString || F.Line == 0 || !MayBeRebuilt(F.Module) ||
        isAlsoInLibrary(P.string(F.Function))) {
      SiteOfFrame.push_back(NoSite);
      continue;
    }
    const auto [Function, FunctionNumber] = Functions[F.Function];
    const auto [File, FileNumber] = Files[F.File];
    StringId Path = Paths[F.File];
    const StringId FirstPath =
        FirstPaths.try_emplace({FunctionNumber, FileNumber, F.Module}, Path)
            .first->second;
    if (Path != FirstPath && isUniqueInModule(Function))
      Path = FirstPath;
    const auto Offset = static_cast<int32_t>(F.Line - F.FunctionLine);
    const auto [It, IsNew] =
        Ids.try_emplace({FunctionNumber, Path, Offset, F.Column}, Sites.size());
    if (IsNew)
      Sites.push_back(
          {Function, File, Offset, F.Column, {}, false, P.string(Path)});
    SiteOfFrame.push_back(It->second);
  }

  for (const Node &N : drop_begin(P.Nodes))
    if (N.Caller != RootNode && siteOf(N) != NoSite)
      if (const SiteId Caller = siteOf(P.Nodes[N.Caller]); Caller != NoSite)
        Sites[Caller].Callee = Sites[siteOf(N)].Function;
  for (const Context &C : P.Contexts)
    if (C.Leaf != RootNode && siteOf(P.Nodes[C.Leaf]) != NoSite)
      Sites[siteOf(P.Nodes[C.Leaf])].IsAllocation = true;
}

} // namespace heapprof::hints
