//===- Groups.cpp - Contexts added up by their sites ----------------------===//

#include "profile/analysis/Groups.h"
#include "profile/model/Moments.h"
#include "profile/model/ProfileBuilder.h"
#include <map>

using namespace llvm;
using namespace heapprof;

StringRef heapprof::toString(Grouping By) {
  constexpr StringLiteral Names[] = {"context", "site",   "function",
                                     "file",    "module", "thread"};
  return Names[static_cast<size_t>(By)];
}

Frame Groups::sharedPart(const View &V, const Group &G) const {
  return sharedPart(V, G.Site, By);
}

Frame Groups::sharedPart(const View &V, NodeId Site, Grouping By) {
  if (Site == RootNode)
    return {};
  const Frame &F = V.profile().frame(V.profile().Nodes[Site]);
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

static Expected<Groups> groupByThread(const View &V) {
  if (V.numLeftOut() != 0)
    return createStringError("threads have no figures by context, so "
                             "--group-by=thread goes with no selection");
  Groups All = {Grouping::Thread, {}};
  std::map<StringRef, size_t> Indices;
  for (const Run &R : V.profile().Runs) {
    if (R.Threads.empty())
      return createStringError(
          Twine("threads were not measured by ") +
          (V.profile().Runs.size() > 1 ? "every run of " : "") +
          "this profile");
    for (const NamedThreads &T : R.Threads) {
      auto [It, IsNew] = Indices.try_emplace(T.Name, All.Rows.size());
      Group &G = IsNew ? All.Rows.emplace_back() : All.Rows[It->second];
      G.Thread = T.Name;
      Figures More;
      More.Unmeasured = ~(Measure::Allocations | Measure::Leaks);
      More.Accesses.reset();
      More.Allocations = T.Allocations;
      More.Bytes = T.Bytes;
      More.LeakedObjects = T.LiveObjects;
      More.LeakedBytes = T.LiveBytes;
      if (!G.Stats.add(More))
        return makeOverflowError();
    }
  }
  return All;
}

Expected<Groups> Groups::create(const View &V, Grouping By) {
  if (By == Grouping::Thread)
    return groupByThread(V);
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
      G.Stats.LostObjects -= C.Stats.LostObjects;
      G.Stats.LostBytes -= C.Stats.LostBytes;
      G.Stats.IndirectlyLostBytes -= C.Stats.IndirectlyLostBytes;
      G.Stats.LostThroughBytes -= C.Stats.LostThroughBytes;
    }
  }
  // One context may have gained what another of the group lost.
  if (const std::optional<MomentRange> &Time = V.window(); Time && Time->From)
    for (Group &G : All.Rows)
      G.Stats.InWindow = growthBetween(G.Stats, *Time->From, Time->To);
  return All;
}

std::vector<const Group *> Groups::rank(const Cost &SortBy,
                                        size_t Limit) const {
  return rankRows(Rows, SortBy, Limit);
}
