//===- FrameTable.cpp - What reports ask about frames ---------------------===//

#include "profile/analysis/FrameTable.h"
#include "profile/analysis/Names.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

FrameTable::FrameTable(const Profile &P)
    : P(P), Shared(P.Strings.size()), CallsLibrary(P.Nodes.size()),
      Entries(P.Frames.size()) {
  std::vector<std::optional<FrameId>> FirstCaller(P.Strings.size());
  for (const Node &N : drop_begin(P.Nodes)) {
    if (N.Caller == RootNode)
      continue;
    const Node &Caller = P.Nodes[N.Caller];
    if (Caller.Caller == RootNode && isLibrary(N.Callee))
      CallsLibrary.set(N.Caller);
    const StringId Function = P.frame(N).Function;
    std::optional<FrameId> &First = FirstCaller[Function];
    if (!First)
      First = Caller.Callee;
    else if (First != Caller.Callee)
      Shared.set(Function);
  }
}

StringRef FrameTable::fullName(FrameId Id) const {
  std::string &Name = Entries[Id].Full;
  if (Name.empty())
    Name = fullFunctionName(P, P.Frames[Id]);
  return Name;
}

StringRef FrameTable::shortName(FrameId Id) const {
  std::string &Name = Entries[Id].Short;
  if (Name.empty())
    Name = shortFunctionName(P, P.Frames[Id]);
  return Name;
}

bool FrameTable::isLibrary(FrameId Id) const {
  std::optional<bool> &Known = Entries[Id].Library;
  if (!Known)
    Known = isLibraryFrame(P, P.Frames[Id]);
  return *Known;
}

bool FrameTable::isUserCode(NodeId Id) const {
  const Node &N = P.Nodes[Id];
  const bool IsEntryPoint = CallsLibrary[Id] && P.frame(N).File == NoString;
  return !IsEntryPoint && !isLibrary(N.Callee);
}

NodeId FrameTable::nearestUserCall(NodeId From) const {
  while (From != RootNode && !isUserCode(From))
    From = P.Nodes[From].Caller;
  return From;
}

NodeId FrameTable::siteOf(NodeId Leaf) const {
  NodeId Site = nearestUserCall(Leaf);
  if (Site == RootNode)
    return Leaf;
  // The user's own allocator says as little as the library's. It is taken to be
  // the innermost functions with "alloc" in their names, up to the last one
  // that is shared.
  for (NodeId Id = Site;
       shortName(P.Nodes[Id].Callee).contains_insensitive("alloc");) {
    const bool IsShared = isShared(Id);
    Id = nearestUserCall(P.Nodes[Id].Caller);
    if (Id == RootNode)
      break;
    if (IsShared)
      Site = Id;
  }
  return Site;
}
