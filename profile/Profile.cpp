//===- Profile.cpp - A symbolized heap profile ----------------------------===//

#include "profile/Profile.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

SmallVector<Node, 32> Profile::stack(const Context &C) const {
  SmallVector<Node, 32> Stack;
  for (NodeId Id = C.Leaf; Id != RootNode; Id = Nodes[Id].Caller)
    Stack.push_back(Nodes[Id]);
  return Stack;
}

const Run *Profile::peakRun() const {
  const Run *Highest = nullptr;
  for (const Run &R : Runs)
    if (!Highest || R.peaksAbove(*Highest))
      Highest = &R;
  return Highest;
}

Totals heapprof::addUp(ArrayRef<Run> Runs, ArrayRef<Context> Contexts) {
  auto SumOf = [&](Measure Kind, auto Figure) -> std::optional<UInt128> {
    if (!all_of(Runs, [&](const Run &R) { return R.has(Kind); }))
      return std::nullopt;
    UInt128 Sum = 0;
    for (const Context &C : Contexts)
      Sum += std::invoke(Figure, C.Stats);
    return Sum;
  };
  Totals Sum = {
      .Allocations = SumOf(Measure::Allocations, &Figures::Allocations),
      .Bytes = SumOf(Measure::Allocations, &Figures::Bytes),
      .Accesses = std::nullopt,
      .Temporary = SumOf(Measure::Temporary, &Figures::Temporary),
      .LeakedObjects = SumOf(Measure::Leaks, &Figures::LeakedObjects),
      .LeakedBytes = SumOf(Measure::Leaks, &Figures::LeakedBytes),
      .PeakBytes = SumOf(Measure::Peak, [](const Figures &) { return 0; })};
  if (std::ranges::all_of(Runs, &Run::CountsAccesses))
    Sum.Accesses = SumOf(Measure::None, [](const Figures &F) {
      return F.Accesses ? F.Accesses->Total : 0;
    });
  if (Sum.PeakBytes)
    for (const Run &R : Runs)
      Sum.PeakBytes = std::max<UInt128>(*Sum.PeakBytes, R.PeakBytes);
  return Sum;
}

bool Profile::isEstimated() const {
  return std::ranges::any_of(Runs, &Run::Estimated);
}

bool Profile::allExited() const {
  return std::ranges::all_of(Runs, &Run::Exited);
}
