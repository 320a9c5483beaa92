//===- Profile.cpp - A symbolized heap profile ----------------------------===//

#include "profile/model/Profile.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

SmallVector<Node, 32> Profile::stack(const Context &C) const {
  SmallVector<Node, 32> Stack;
  for (NodeId Id = C.Leaf; Id != RootNode; Id = Nodes[Id].Caller)
    Stack.push_back(Nodes[Id]);
  return Stack;
}

std::optional<size_t> Profile::depthOf(const Context &C, NodeId Call) const {
  size_t Depth = 0;
  for (NodeId Id = C.Leaf; Id != RootNode; Id = Nodes[Id].Caller, ++Depth)
    if (Id == Call)
      return Depth;
  return std::nullopt;
}

std::vector<const Run *> Profile::runsByPeak() const {
  std::vector<const Run *> Ranked;
  append_range(Ranked, make_pointer_range(Runs));
  std::ranges::sort(
      Ranked, [](const Run *A, const Run *B) { return A->peaksAbove(*B); });
  return Ranked;
}

const Run *Profile::peakRun() const {
  const Run *Highest = nullptr;
  for (const Run &R : Runs)
    if (!Highest || R.peaksAbove(*Highest))
      Highest = &R;
  return Highest;
}

const Run *Profile::largestRun() const {
  const auto Largest = std::ranges::max_element(
      Runs, {}, [](const Run &R) { return R.Sum.PeakResidentBytes; });
  return Largest != Runs.end() && Largest->Resident ? &*Largest : nullptr;
}

Totals heapprof::addUp(ArrayRef<Run> Runs, ArrayRef<Context> Contexts,
                       ArrayRef<Context> Pools) {
  UInt128 Allocations = 0;
  UInt128 Bytes = 0;
  UInt128 Accesses = 0;
  UInt128 Temporary = 0;
  UInt128 LeakedObjects = 0;
  UInt128 LeakedBytes = 0;
  UInt128 LostBytes = 0;
  UInt128 PinnedBytes = 0;
  UInt128 MappedBytes = 0;
  for (const Context &C : Contexts) {
    const Figures &F = C.Stats;
    Allocations += F.Allocations;
    Bytes += F.Bytes;
    Accesses += F.Accesses ? F.Accesses->Total : 0;
    Temporary += F.Temporary;
    LeakedObjects += F.LeakedObjects;
    LeakedBytes += F.LeakedBytes;
    LostBytes += F.LostBytes;
    PinnedBytes += F.PinnedBytes;
    MappedBytes += F.MappedBytes;
  }
  for (const Context &C : Pools)
    Accesses += C.Stats.Detail ? C.Stats.Detail->Accesses : 0;
  uint64_t PeakBytes = 0;
  std::optional<UInt128> PeakResidentBytes = 0;
  for (const Run &R : Runs) {
    PeakBytes = std::max(PeakBytes, R.PeakBytes);
    if (R.Resident && PeakResidentBytes)
      PeakResidentBytes =
          std::max<UInt128>(*PeakResidentBytes, R.Resident->Peak.Resident);
    else
      PeakResidentBytes.reset();
  }

  auto IfMeasured = [&](Measure Kind, UInt128 Sum) {
    return valueIf(all_of(Runs, [&](const Run &R) { return R.has(Kind); }),
                   Sum);
  };
  return {.Allocations = IfMeasured(Measure::Allocations, Allocations),
          .Bytes = IfMeasured(Measure::Allocations, Bytes),
          .Accesses = valueIf(std::ranges::all_of(Runs, &Run::CountsAccesses),
                              Accesses),
          .Temporary = IfMeasured(Measure::Temporary, Temporary),
          .LeakedObjects = IfMeasured(Measure::Leaks, LeakedObjects),
          .LeakedBytes = IfMeasured(Measure::Leaks, LeakedBytes),
          .PeakBytes = IfMeasured(Measure::Peak, PeakBytes),
          .LostBytes = IfMeasured(Measure::Lost, LostBytes),
          .PinnedBytes = IfMeasured(Measure::Pinned, PinnedBytes),
          .MappedBytes = IfMeasured(Measure::Mapped, MappedBytes),
          .PeakResidentBytes = PeakResidentBytes,
          .InWindow = std::nullopt};
}

bool Profile::isEstimated() const {
  return std::ranges::any_of(Runs, &Run::Estimated);
}

bool Profile::allExited() const {
  return std::ranges::all_of(Runs, &Run::Exited);
}
