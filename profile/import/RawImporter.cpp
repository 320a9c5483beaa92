//===- RawImporter.cpp - From machine stacks to contexts ------------------===//

#include "profile/import/RawImporter.h"
#include "profile/import/RawSurvey.h"
#include "profile/model/KnownCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;

const RawImporter::InlineChain &
RawImporter::lookUp(ModuleCache::value_type &Module, uint64_t Address) {
  auto &[Id, Chains] = Module;
  InlineChain &Chain = Chains[Address];
  if (!Chain.empty())
    return Chain;

  StringId Name = Builder.addString(sys::path::filename(Id.Path));
  if (Name != NoString)
    for (const SourceFrame &F : Symbols.symbolize(Id, Address))
      Chain.push_back(Builder.addFrame(Builder.intern(F, Name)));
  if (Chain.empty())
    Chain.push_back(Builder.addFrame({.Module = Name, .Offset = Address}));
  return Chain;
}

std::vector<NodeId>
RawImporter::addStacks(const RawFile &File,
                       std::optional<sys::TimePoint<>> Written) {
  std::vector<ModuleCache::iterator> FileModules;
  for (const raw::Module &M : File.Modules.elements()) {
    ModuleId Id{.Path = File.string(M.Path).str(),
                .BuildId = File.string(M.BuildId).str(),
                .Instrumented = (M.Flags & raw::Module::Instrumented) != 0,
                .ProfileWritten = M.BuildId.Size == 0 ? Written : std::nullopt};
    if (Id.Instrumented)
      Builder.addInstrumentedModule(
          Builder.addString(sys::path::filename(Id.Path)));
    FileModules.push_back(Modules.try_emplace(std::move(Id)).first);
  }
  auto NoModule = Modules.try_emplace(ModuleId()).first;

  // A stack that no context has must leave no trace, even in Node::Inlined.
  std::vector<bool> Used(File.Nodes.size() + 1);
  for (const raw::Context &C : File.Contexts.elements())
    for (uint32_t Id = C.Leaf; Id != raw::Node::None && !Used[Id];
         Id = File.Nodes[Id - 1].Caller)
      Used[Id] = true;

  std::vector<NodeId> Nodes(Used.size(), RootNode);
  for (size_t Id = 1; Id < Nodes.size(); ++Id) {
    if (!Used[Id])
      continue;
    raw::Node N = File.Nodes[Id - 1];
    auto Module =
        N.Module == raw::Node::NoModule ? NoModule : FileModules[N.Module];
    NodeId Caller = Nodes[N.Caller];
    bool Inlined = false;
    for (FrameId Callee : reverse(lookUp(*Module, N.Address))) {
      Caller = Builder.addNode({Caller, Callee, Inlined});
      Inlined = true;
    }
    Nodes[Id] = Caller;
  }
  return Nodes;
}

static bool allocates(StringRef Function) {
  return isAllocationFunction(Function) ||
         is_contained({"heapprof_pool_alloc", "_ZL19heapprof_pool_allocPvm"},
                      dropAliasPrefixes(Function));
}

NodeId RawImporter::skipAllocatorFrames(NodeId Leaf) {
  const Profile &P = Builder.current();
  for (const Frame &F : drop_begin(P.Frames, AllocatorFrames.size()))
    AllocatorFrames.push_back(allocates(P.string(F.Function)));
  while (Leaf != RootNode && AllocatorFrames[P.Nodes[Leaf].Callee])
    Leaf = P.Nodes[Leaf].Caller;
  return Leaf;
}

Run RawImporter::makeRun(const RawFile &File) {
  const raw::Run &R = File.Run;
  std::vector<Level> Timeline(File.Timeline.size());
  for (auto [Index, L] : enumerate(Timeline))
    L = {File.Timeline[Index].TimeNs, File.Timeline[Index].Bytes};
  const bool Sampled = (R.Flags & raw::Run::Sampled) != 0;
  Measure Unmeasured = Sampled ? absentIn(&Metric::Sampled) : Measure::None;
  if (Sampled && !File.Uncertainties)
    Unmeasured |= Measure::Uncertainty;
  // The contexts of an older runtime end before the metrics that it lacks.
#define HEAPPROF_METRIC(Field, Kind, ...)                                      \
  if (File.Contexts.stride() <                                                 \
      offsetof(raw::Context, Field) + sizeof(uint64_t))                        \
    Unmeasured |= Measure::Kind;
#include "format/Metrics.def"
  return {.Id = runIdOf(File.Run),
          .Program = Builder.addString(File.string(R.Program)),
          .Host = Builder.addString(File.string(R.Host)),
          .Pid = R.Pid,
          .Rank = std::max(R.Rank, Run::NoRank),
          .DumpNumber = R.DumpNumber,
          .DurationNs = R.DurationNs,
          .PeakBytes = R.PeakBytes,
          .CountsAccesses = (R.Flags & raw::Run::CountsAccesses) != 0,
          .Exited = (R.Flags & raw::Run::Exited) != 0,
          .Estimated = Sampled,
          .Unmeasured = Unmeasured,
          .Timeline = std::move(Timeline)};
}

static StackKind kindOf(const raw::Context &C) {
  if (C.Flags & raw::Context::Overflow)
    return StackKind::Overflow;
  if (C.Flags & raw::Context::Truncated)
    return StackKind::Truncated;
  return C.Flags & raw::Context::Folded ? StackKind::Folded
                                        : StackKind::Complete;
}

/// Sets all figures but the histograms and Detail, which must be set already.
static void setFigures(Figures &F, const raw::Context &C, const Run &R) {
  auto OverObjects = [&](raw::Range Values) {
    return C.Allocations == 0 ? Range() : Range{Values.Min, Values.Max};
  };
#define HEAPPROF_METRIC(Field, ...) F.Field = C.Field;
#include "format/Metrics.def"
  F.Size = OverObjects(C.Size);
  if (R.CountsAccesses)
    F.Accesses = {C.Accesses, OverObjects(C.ObjectAccesses)};
  else
    F.Accesses.reset();
  F.TotalLifetimeNs = makeUInt128(C.LifetimeNsHigh, C.LifetimeNsLow);
  F.LifetimeNs = OverObjects(C.LifetimeNs);
  F.TotalRunNs = UInt128{C.Allocations} * R.DurationNs;
  F.OverlapsMayBeMissed =
      C.Allocations > 1 && (C.Flags & raw::Context::ManyThreads);
  F.Unmeasured = R.Unmeasured;
  if (C.Flags & raw::Context::Pool) {
    if (!F.Detail)
      F.Accesses.reset();
    F.BytesAtPeak = 0;
    // Pool objects are never sampled, but an older file lacks as much of them.
    F.Unmeasured = absentIn(&Metric::Pool) | Measure::Moments |
                   (R.Unmeasured & ~absentIn(&Metric::Sampled));
  }
}

static Uncertainty rounded(const raw::Uncertainty &Raw) {
  const auto Round = [](double Value) {
    return Value < 0x1p128 ? static_cast<UInt128>(std::ceil(Value))
                           : ~UInt128{0};
  };
  const bool HasBursts = any_of(Raw.Sketch, std::identity());
  return {Round(Raw.Allocations),
          Round(Raw.Bytes),
          Round(Raw.Accesses),
          Raw.UnseenBytes,
          Raw.UnseenAccesses,
          to_vector<0>(ArrayRef(Raw.Sketch)
                           .take_front(HasBursts ? std::size(Raw.Sketch) : 0))};
}

/// The runtime does not see overlaps between threads or between compiled copies
/// of a stack. Raises the count of one process to what its other figures prove.
static void inferOverlaps(Figures &F, const raw::Run &R) {
  if (!F.OverlapsMayBeMissed || !F.has(Measure::Overlaps))
    return;
  // Of objects that were live together, all but the first overlapped.
  if (F.LeakedObjects > 1)
    F.Overlaps = std::max(F.Overlaps, F.LeakedObjects - 1);
  if ((R.Flags & raw::Run::OneThread) && F.BytesAtPeak > F.Size.Max &&
      F.Size.Max != 0)
    F.Overlaps = std::max(F.Overlaps, (F.BytesAtPeak - 1) / F.Size.Max);
  // Lifetimes that do not overlap fit into the run, end to end.
  if (F.TotalLifetimeNs > R.DurationNs)
    F.Overlaps = std::max<uint64_t>(F.Overlaps, 1);
}

bool RawImporter::readContexts(const RawFile &File, const Run &R,
                               ArrayRef<NodeId> Nodes) {
  for (Table *Each : {&Heap, &Pool}) {
    for (const Context &C : Each->Contexts)
      Each->Indices.erase(C.Leaf, C.Kind);
    Each->Contexts.clear();
  }
  Heap.Contexts.reserve(File.Contexts.size());
  HeapIndices.clear();
  size_t NextBucket = 0;
  size_t NextStretch = 0;
  const bool HasDetail =
      File.Usages.size() != 0 && R.CountsAccesses && !R.Estimated;
  for (size_t I = 0, E = File.Contexts.size(); I != E; ++I) {
    raw::Context Raw = File.Contexts[I];
    auto &[Contexts, Indices] = Raw.Flags & raw::Context::Pool ? Pool : Heap;
    Context &C = Contexts.emplace_back();
    C.Leaf = skipAllocatorFrames(Nodes[Raw.Leaf]);
    C.Kind = kindOf(Raw);
    if (HasDetail)
      File.readUsage(I, NextStretch, C.Stats.Detail.emplace());
    setFigures(C.Stats, Raw, R);
    if (File.Uncertainties && R.Estimated)
      C.Stats.Error = rounded((*File.Uncertainties)[I]);
    File.readHistogram(NextBucket, Raw.NumSizeBuckets, C.Stats.SizeHistogram);
    File.readHistogram(NextBucket, Raw.NumLifetimeBuckets,
                       C.Stats.LifetimeHistogram);

    // Fold the copies within this process first: unlike the objects of separate
    // processes, theirs may have overlapped.
    auto [Index, IsNew] = Indices.insert(C.Leaf, C.Kind, Contexts.size() - 1);
    HeapIndices.push_back(Raw.Flags & raw::Context::Pool ? NoHeapContext
                                                         : Index);
    if (IsNew)
      continue;
    if (!Contexts[Index].Stats.addConcurrent(C.Stats))
      return false;
    Contexts.pop_back();
  }
  return true;
}

static bool hasPlainAccesses(const Context &C) {
  return C.Stats.Detail && C.Stats.Detail->PlainAccesses != 0;
}

/// For a run in which only instrumented libraries were counted. Marks each of
/// the \p Contexts that none of them allocated, itself or through the C or the
/// C++ library.
static void markPartialCounts(const Profile &P, const RawFile &File,
                              MutableArrayRef<Context> Contexts) {
  SmallVector<StringRef> Counted;
  for (const raw::Module &M : File.Modules.elements())
    if ((M.Flags & raw::Module::Instrumented) != 0 &&
        (File.Run.Flags & raw::Run::UncountedLibrary) == 0)
      Counted.push_back(sys::path::filename(File.string(M.Path)));
  const auto ModuleOf = [&](NodeId Id) {
    return P.string(P.frame(P.Nodes[Id]).Module);
  };
  for (Context &C : Contexts) {
    NodeId Call = C.Leaf;
    while (Call != RootNode && isSystemLibrary(ModuleOf(Call)))
      Call = P.Nodes[Call].Caller;
    if (Call != RootNode && is_contained(Counted, ModuleOf(Call)))
      continue;
    if (std::optional<AccessCounts> &Accesses = C.Stats.Accesses)
      Accesses->Partial = true;
    if (C.Stats.Detail)
      C.Stats.Detail->MayLackAccesses = true;
  }
}

Error RawImporter::add(const RawFile &File,
                       std::optional<sys::TimePoint<>> Written) {
  Run R = makeRun(File);
  readSurvey(File, R);
  if (!readContexts(File, R, addStacks(File, Written)) ||
      !readMoments(File, HeapIndices, R, Heap.Contexts))
    return makeOverflowError();
  for (Context &C : concat<Context>(Heap.Contexts, Pool.Contexts))
    inferOverlaps(C.Stats, File.Run);
  if (!Pool.Contexts.empty() && any_of(Heap.Contexts, hasPlainAccesses))
    for (Context &C : Pool.Contexts)
      C.Stats.Detail->MayLackAccesses = true;
  if ((File.Run.Flags & raw::Run::OnlyLibraries) != 0)
    for (Table *Each : {&Heap, &Pool})
      markPartialCounts(Builder.current(), File, Each->Contexts);
  for (const raw::Caveat &C : File.Caveats.elements())
    Builder.addCaveat(
        {File.string(C.Kind).str(), File.string(C.Message).str()});
  R.Sum = addUp(R, Heap.Contexts, Pool.Contexts);
  if (Error E = Builder.addRuns(R, Heap.Contexts))
    return E;
  return Builder.addPoolContexts(Pool.Contexts);
}
