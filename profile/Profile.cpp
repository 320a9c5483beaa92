//===- Profile.cpp - A symbolized heap profile ----------------------------===//

#include "profile/Profile.h"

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

Totals Profile::totals() const {
  Totals Sum;
  UInt128 Accesses = 0;
  for (const Context &C : Contexts) {
    Sum.Allocations += C.Stats.Allocations;
    Sum.Bytes += C.Stats.Bytes;
    Sum.Temporary += C.Stats.Temporary;
    Sum.LeakedObjects += C.Stats.LeakedObjects;
    Sum.LeakedBytes += C.Stats.LeakedBytes;
    if (C.Stats.Accesses)
      Accesses += C.Stats.Accesses->Total;
  }
  if (std::ranges::all_of(Runs, &Run::CountsAccesses))
    Sum.Accesses = Accesses;
  if (const Run *Highest = peakRun())
    Sum.PeakBytes = Highest->PeakBytes;
  return Sum;
}
