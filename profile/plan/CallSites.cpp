//===- CallSites.cpp - The calls that can carry a hint --------------------===//

#include "profile/plan/CallSites.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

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
} // namespace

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
  DenseMap<std::tuple<uint32_t, uint32_t, int32_t, uint32_t>, SiteId> Ids;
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
    const auto Offset = static_cast<int32_t>(F.Line - F.FunctionLine);
    const auto [It, IsNew] = Ids.try_emplace(
        {FunctionNumber, FileNumber, Offset, F.Column}, Sites.size());
    if (IsNew)
      Sites.push_back({Function, File, Offset, F.Column, {}, false});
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
