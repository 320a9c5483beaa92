//===- Sites.cpp - The figures of one refresh -----------------------------===//
//
// Changes are found for each stack, and only then added up. Which call of a
// stack is its site can change as more stacks appear.
//
//===----------------------------------------------------------------------===//

#include "tools/profdata-heap/top/Sites.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::top;

void Activity::add(const Activity &Other) {
  Live += Other.Live;
  Growth += Other.Growth;
  Rate += Other.Rate;
  ByteRate += Other.ByteRate;
  Allocations += Other.Allocations;
  Accesses += Other.Accesses;
}

double Activity::valueFor(Order By) const {
  const double Values[] = {Live, Growth, Rate, Allocations, Accesses};
  return Values[to_underlying(By)];
}

static double difference(uint64_t New, uint64_t Old) {
  return static_cast<double>(static_cast<int64_t>(New - Old));
}

void Sites::update(View Next) {
  const Run &Now = Next.profile().Runs.front();
  HasChanges = Latest && run().Id == Now.Id;
  if (!HasChanges)
    ByStack.clear();
  const double Seconds =
      std::max(difference(Now.DurationNs, ElapsedNs) / 1e9, 1e-3);
  ElapsedNs = Now.DurationNs;
  Latest = std::make_unique<View>(std::move(Next));

  // The numbers of frames and nodes differ between dumps.
  const Profile &P = view().profile();
  std::vector<uint64_t> FrameKeys;
  FrameKeys.reserve(P.Frames.size());
  for (const Frame &F : P.Frames)
    FrameKeys.push_back(hash_combine(P.string(F.Function), P.string(F.File),
                                     P.string(F.Module), F.Line, F.Column,
                                     F.FunctionLine, F.Offset));
  std::vector<uint64_t> StackKeys(P.Nodes.size());
  for (auto [Id, N] : drop_begin(enumerate(P.Nodes)))
    StackKeys[Id] = hash_combine(StackKeys[N.Caller], FrameKeys[N.Callee]);

  Total = {};
  Rows.clear();
  std::unordered_map<uint64_t, size_t> Indices;
  for (const Context &C : P.Contexts) {
    const Figures &F = C.Stats;
    if (F.onlyMaps())
      continue;
    Past &Before = ByStack[hash_combine(StackKeys[C.Leaf], C.Kind)];
    if (!HasChanges)
      Before = {F.LeakedBytes, F.Allocations, F.Bytes};
    const Activity Stats = {static_cast<double>(F.LeakedBytes),
                            difference(F.LeakedBytes, Before.LiveAtStart),
                            difference(F.Allocations, Before.Allocations) /
                                Seconds,
                            difference(F.Bytes, Before.Bytes) / Seconds,
                            static_cast<double>(F.Allocations),
                            static_cast<double>(F.accessesWithPools())};
    Before = {Before.LiveAtStart, F.Allocations, F.Bytes};

    const NodeId Call = view().siteOf(C);
    const uint64_t Key = Call == RootNode ? 0 : FrameKeys[P.Nodes[Call].Callee];
    const auto [Index, IsNew] = Indices.try_emplace(Key, Rows.size());
    if (IsNew)
      Rows.push_back({Key, Call, {}, {}});
    Rows[Index->second].Stats.add(Stats);
    Rows[Index->second].Stacks.push_back({&C, Stats});
    Total.add(Stats);
  }
}

void Sites::noteIdle(uint64_t Nanoseconds) {
  ElapsedNs += Nanoseconds;
  HasChanges = true;
  Total.Rate = Total.ByteRate = 0;
  for (Site &Row : Rows) {
    Row.Stats.Rate = Row.Stats.ByteRate = 0;
    for (Stack &Each : Row.Stacks)
      Each.Stats.Rate = Each.Stats.ByteRate = 0;
  }
}

void Sites::sort(Order By) {
  const auto Leads = [By](const auto &A, const auto &B) {
    return std::tuple(A.Stats.valueFor(By), A.Stats.Live, A.Stats.Allocations) >
           std::tuple(B.Stats.valueFor(By), B.Stats.Live, B.Stats.Allocations);
  };
  llvm::sort(Rows, Leads);
  for (Site &Row : Rows)
    llvm::sort(Row.Stacks, Leads);
}
