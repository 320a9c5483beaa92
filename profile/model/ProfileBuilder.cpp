//===- ProfileBuilder.cpp - Add up profiles -------------------------------===//

#include "profile/model/ProfileBuilder.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>
#include <tuple>

using namespace llvm;
using namespace heapprof;

Error heapprof::makeOverflowError() {
  return createStringError("a context's figures are too large to add up");
}

/// These rewrite the strings that a row refers to.
static void renumber(Frame &F, ArrayRef<StringId> NewIds) {
  for (StringId *Id : {&F.Function, &F.File, &F.Module})
    *Id = NewIds[*Id];
}

static void renumber(Run &R, ArrayRef<StringId> NewIds) {
  for (StringId *Id : {&R.Program, &R.Host})
    *Id = NewIds[*Id];
}

StringId ProfileBuilder::addString(StringRef Text) {
  if (Text.empty())
    return NoString;
  auto [It, IsNew] = StringIds.try_emplace(Text, Sum.Strings.size());
  if (IsNew)
    Sum.Strings.emplace_back(Text);
  return It->second;
}

Frame ProfileBuilder::intern(const SourceFrame &F, StringId Module) {
  return {addString(F.Function), addString(F.File), Module, F.Line, F.Column,
          F.FunctionLine,        F.Offset};
}

FrameId ProfileBuilder::addFrame(const Frame &F) {
  auto [It, IsNew] = FrameIds.try_emplace(F, Sum.Frames.size());
  if (IsNew)
    Sum.Frames.push_back(F);
  return It->second;
}

NodeId ProfileBuilder::addNode(const Node &N) {
  // The runs of a program meet most of their stacks in the same order.
  NodeId Id = LastNode + 1;
  if (Id == Sum.Nodes.size() || Sum.Nodes[Id].Caller != N.Caller ||
      Sum.Nodes[Id].Callee != N.Callee)
    Id = NodeIds.try_emplace({N.Caller, N.Callee}, Sum.Nodes.size())
             .first->second;
  if (Id == Sum.Nodes.size())
    Sum.Nodes.push_back(N);
  else
    Sum.Nodes[Id].Inlined &= N.Inlined;
  LastNode = Id;
  return Id;
}

void ProfileBuilder::addInstrumentedModule(StringId Name) {
  if (InstrumentedModules.insert(Name).second)
    Sum.InstrumentedModules.push_back(Name);
}

/// Drops the figures that are kept for one run only.
static void forgetPeakRun(Figures &F) {
  F.BytesAtPeak = 0;
  F.History.clear();
  F.NumStacks = 0;
}

bool ProfileBuilder::updatePeakRun(const Run &R) {
  if (PeakRun && !R.peaksAbove(*PeakRun))
    return false;
  PeakRun = R;
  for (uint32_t Index : ContextsAtPeak)
    forgetPeakRun(Sum.Contexts[Index].Stats);
  ContextsAtPeak.clear();
  return true;
}

Error ProfileBuilder::addRuns(ArrayRef<Run> Runs,
                              MutableArrayRef<Context> Contexts) {
  bool HasPeak = false;
  for (const Run &R : Runs) {
    Sum.Runs.push_back(R);
    HasPeak |= updatePeakRun(R);
  }
  Sum.Contexts.reserve(Contexts.size());
  for (Context &C : Contexts) {
    auto [Index, IsNew] =
        ContextIndices.insert(C.Leaf, C.Kind, Sum.Contexts.size());
    if (!HasPeak)
      forgetPeakRun(C.Stats);
    if (C.Stats.BytesAtPeak != 0 || !C.Stats.History.empty() ||
        C.Stats.NumStacks != 0)
      ContextsAtPeak.push_back(Index);
    if (IsNew)
      Sum.Contexts.push_back(std::move(C));
    else if (!Sum.Contexts[Index].Stats.add(C.Stats))
      return makeOverflowError();
  }
  return Error::success();
}

Error ProfileBuilder::addPoolContexts(MutableArrayRef<Context> Contexts) {
  for (Context &C : Contexts) {
    auto [Index, IsNew] =
        PoolIndices.insert(C.Leaf, C.Kind, Sum.PoolContexts.size());
    if (IsNew)
      Sum.PoolContexts.push_back(std::move(C));
    else if (!Sum.PoolContexts[Index].Stats.add(C.Stats))
      return makeOverflowError();
  }
  return Error::success();
}

Error ProfileBuilder::addProfile(Profile Other) {
  std::vector<StringId> Strings;
  Strings.reserve(Other.Strings.size());
  for (const std::string &Text : Other.Strings)
    Strings.push_back(addString(Text));

  for (StringId Name : Other.InstrumentedModules)
    addInstrumentedModule(Strings[Name]);

  Sum.Caveats.merge(Other.Caveats);

  std::vector<FrameId> Frames;
  for (Frame &F : Other.Frames) {
    renumber(F, Strings);
    Frames.push_back(addFrame(F));
  }

  std::vector<NodeId> Nodes = {RootNode};
  NodeIds.reserve(Other.Nodes.size());
  for (const Node &N : drop_begin(Other.Nodes))
    Nodes.push_back(addNode({Nodes[N.Caller], Frames[N.Callee], N.Inlined}));

  for (Run &R : Other.Runs)
    renumber(R, Strings);
  for (Context &C : Other.allContexts())
    C.Leaf = Nodes[C.Leaf];
  if (Error E = addRuns(Other.Runs, Other.Contexts))
    return E;
  return addPoolContexts(Other.PoolContexts);
}

/// Sorts the \p Used rows of \p Table and drops the others. Returns each used
/// row's new index by its old one.
template <typename Row>
static std::vector<uint32_t> sortUsedRows(std::vector<Row> &Table,
                                          const BitVector &Used) {
  std::vector<uint32_t> Order(Used.set_bits_begin(), Used.set_bits_end());
  sort(Order, [&](uint32_t A, uint32_t B) { return Table[A] < Table[B]; });
  std::vector<uint32_t> NewIds(Table.size());
  std::vector<Row> Sorted;
  for (uint32_t Old : Order) {
    NewIds[Old] = Sorted.size();
    Sorted.push_back(std::move(Table[Old]));
  }
  Table = std::move(Sorted);
  return NewIds;
}

static BitVector findUsedNodes(const Profile &P) {
  BitVector Used(P.Nodes.size());
  for (const Context &C : P.allContexts())
    for (NodeId Id = C.Leaf; Id != RootNode && !Used[Id];
         Id = P.Nodes[Id].Caller)
      Used.set(Id);
  return Used;
}

static BitVector findUsedFrames(const Profile &P, const BitVector &UsedNodes) {
  BitVector Used(P.Frames.size());
  for (NodeId Id : UsedNodes.set_bits())
    Used.set(P.Nodes[Id].Callee);
  return Used;
}

static BitVector findUsedStrings(const Profile &P,
                                 const BitVector &UsedFrames) {
  BitVector Used(P.Strings.size());
  Used.set(NoString);
  for (FrameId Id : UsedFrames.set_bits()) {
    const Frame &F = P.Frames[Id];
    Used.set(F.Function).set(F.File).set(F.Module);
  }
  for (const Run &R : P.Runs)
    Used.set(R.Program).set(R.Host);
  for (StringId Name : P.InstrumentedModules)
    Used.set(Name);
  return Used;
}

static void sortStrings(Profile &P, const BitVector &Used) {
  std::vector<StringId> NewIds = sortUsedRows(P.Strings, Used);
  for (Frame &F : P.Frames)
    renumber(F, NewIds);
  for (Run &R : P.Runs)
    renumber(R, NewIds);
  for (StringId &Name : P.InstrumentedModules)
    Name = NewIds[Name];
  sort(P.InstrumentedModules);
}

/// Numbers the used nodes in preorder, with siblings in the order of their
/// frames. That puts most nodes right after their callers, which compresses
/// well.
static void sortNodes(Profile &P, const BitVector &Used) {
  std::vector<NodeId> Order(Used.set_bits_begin(), Used.set_bits_end());
  std::vector<uint32_t> SubtreeSize(P.Nodes.size(), 1);
  for (NodeId Id : reverse(Order))
    SubtreeSize[P.Nodes[Id].Caller] += SubtreeSize[Id];

  // Ordering by caller also puts each node before its callees.
  sort(Order, [&](NodeId A, NodeId B) {
    return std::tie(P.Nodes[A].Caller, P.Nodes[A].Callee) <
           std::tie(P.Nodes[B].Caller, P.Nodes[B].Callee);
  });
  std::vector<NodeId> NewIds(P.Nodes.size(), RootNode);
  std::vector<Node> Sorted(Order.size() + 1);
  NodeId Caller = RootNode;
  NodeId Next = RootNode + 1;
  for (NodeId Id : Order) {
    const Node &N = P.Nodes[Id];
    if (N.Caller != Caller) {
      Caller = N.Caller;
      Next = NewIds[Caller] + 1;
    }
    NewIds[Id] = Next;
    Sorted[Next] = {NewIds[Caller], N.Callee, N.Inlined};
    Next += SubtreeSize[Id];
  }
  P.Nodes = std::move(Sorted);
  for (Context &C : P.allContexts())
    C.Leaf = NewIds[C.Leaf];
}

static bool contextPrecedes(const Context &A, const Context &B) {
  return std::tie(A.Leaf, A.Kind) < std::tie(B.Leaf, B.Kind);
}

static bool runPrecedes(const Run &A, const Run &B) {
  return std::tie(A.Program, A.Rank, A.Host, A.Pid, A.Id) <
         std::tie(B.Program, B.Rank, B.Host, B.Pid, B.Id);
}

Profile ProfileBuilder::finish() && {
  Profile P = std::move(Sum);
  *this = ProfileBuilder();

  BitVector UsedNodes = findUsedNodes(P);
  BitVector UsedFrames = findUsedFrames(P, UsedNodes);
  sortStrings(P, findUsedStrings(P, UsedFrames));
  std::vector<FrameId> NewFrames = sortUsedRows(P.Frames, UsedFrames);
  for (NodeId Id : UsedNodes.set_bits())
    P.Nodes[Id].Callee = NewFrames[P.Nodes[Id].Callee];
  sortNodes(P, UsedNodes);

  if (!is_sorted(P.Contexts, contextPrecedes))
    sort(P.Contexts, contextPrecedes);
  sort(P.PoolContexts, contextPrecedes);
  sort(P.Runs, runPrecedes);
  return P;
}

template <typename Row, typename Order = std::less<>>
static bool ascends(const std::vector<Row> &Table, Order Precedes = {}) {
  return std::ranges::adjacent_find(Table, std::not_fn(Precedes)) ==
         Table.end();
}

/// Whether the nodes are distinct, and numbered as by sortNodes.
static bool isPreorder(ArrayRef<Node> Nodes) {
  for (NodeId Id = RootNode + 1; Id < Nodes.size(); ++Id) {
    const Node &N = Nodes[Id];
    if (N.Caller == Id - 1)
      continue;
    // The previous node ends the subtree of the previous sibling.
    NodeId Sibling = Id - 1;
    while (Nodes[Sibling].Caller > N.Caller)
      Sibling = Nodes[Sibling].Caller;
    if (Nodes[Sibling].Caller != N.Caller || Nodes[Sibling].Callee >= N.Callee)
      return false;
  }
  return true;
}

bool heapprof::isCanonical(const Profile &P) {
  const BitVector UsedNodes = findUsedNodes(P);
  const BitVector UsedFrames = findUsedFrames(P, UsedNodes);
  return UsedNodes.count() == P.Nodes.size() - 1 && UsedFrames.all() &&
         findUsedStrings(P, UsedFrames).all() && ascends(P.Strings) &&
         ascends(P.Frames) && ascends(P.InstrumentedModules) &&
         isPreorder(P.Nodes) && ascends(P.Contexts, contextPrecedes) &&
         ascends(P.PoolContexts, contextPrecedes) &&
         ascends(P.Runs, runPrecedes);
}
