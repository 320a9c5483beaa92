//===- Groups.cpp - Contexts added up by their sites ----------------------===//

#include "profile/analysis/Groups.h"
#include "profile/model/ProfileBuilder.h"
#include <map>

using namespace llvm;
using namespace heapprof;

StringRef heapprof::toString(Grouping By) {
  constexpr StringLiteral Names[] = {"context", "site", "function", "file",
                                     "module"};
  return Names[static_cast<size_t>(By)];
}

Frame Groups::sharedPart(const View &V, const Group &G) const {
  if (G.Site == RootNode)
    return {};
  const Frame &F = V.profile().frame(V.profile().Nodes[G.Site]);
  switch (By) {
  case Grouping::Module:
    return {.Module = F.Module};
  case Grouping::File:
    return {.File = F.File, .Module = F.File == NoString ? F.Module : NoString};
  case Grouping::Function:
    if (F.Function != NoString)
      return {.Function = F.Function, .File = F.File, .Module = F.Module};
    return F;
  default:
    return F;
  }
}

Expected<Groups> Groups::create(const View &V, Grouping By) {
  Groups All = {By, {}};
  std::map<Frame, size_t> Indices;
  for (const Context &C : V.profile().Contexts) {
    Group Single;
    Single.Site = V.siteOf(C);
    auto [It, IsNew] =
        Indices.try_emplace(All.sharedPart(V, Single), All.Rows.size());
    Group &G = IsNew ? All.Rows.emplace_back(Single) : All.Rows[It->second];
    ++G.NumContexts;
    if (!G.Stats.addConcurrent(C.Stats))
      return makeOverflowError();
    if (V.leakKind(C) != LeakKind::Leak) {
      G.Stats.LeakedObjects -= C.Stats.LeakedObjects;
      G.Stats.LeakedBytes -= C.Stats.LeakedBytes;
    }
  }
  return All;
}

std::vector<const Group *> Groups::rank(const Cost &SortBy,
                                        size_t Limit) const {
  return rankRows(Rows, SortBy, Limit);
}
