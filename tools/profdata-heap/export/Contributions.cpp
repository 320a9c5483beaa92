//===- Contributions.cpp - What a context adds to a total -----------------===//

#include "tools/profdata-heap/export/Contributions.h"
#include "profile/model/Units.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace heapprof;

uint64_t heapprof::contributionOf(const View &V, const Context &C,
                                  TotalField Total) {
  const Figures &F = C.Stats;
  if (Total == &Totals::Allocations)
    return F.Allocations;
  if (Total == &Totals::Bytes)
    return F.Bytes;
  if (Total == &Totals::Accesses)
    return F.Accesses ? F.Accesses->Total : 0;
  if (Total == &Totals::Temporary)
    return F.Temporary;
  if (Total == &Totals::PeakBytes)
    return F.BytesAtPeak;
  if (Total == &Totals::PinnedBytes)
    return F.PinnedBytes;
  if (Total == &Totals::MappedBytes)
    return F.MappedBytes;
  const bool IsSuppressed = V.leakKind(C) == LeakKind::Suppressed;
  if (Total == &Totals::LeakedObjects)
    return IsSuppressed ? 0 : F.LeakedObjects;
  if (Total == &Totals::LeakedBytes)
    return IsSuppressed ? 0 : F.LeakedBytes;
  if (Total == &Totals::LostBytes)
    return IsSuppressed ? 0 : F.LostBytes;
  llvm_unreachable("invalid total");
}

static StringRef describe(TotalField Total) {
  for (const Cost &By : allCosts())
    if (By.Total == Total)
      return By.Description;
  return "objects leaked";
}

Error heapprof::checkSum(const View &V, TotalField Total, uint64_t Limit,
                         StringRef Format) {
  if (!(V.totals().*Total))
    return Error::success();
  UInt128 Sum = 0;
  for (const Context &C : V.profile().Contexts)
    Sum += contributionOf(V, C, Total);
  if (Sum <= Limit)
    return Error::success();
  return createStringError("too large for " + Format + ": " + formatCount(Sum) +
                           " " + describe(Total) + ", and the limit is " +
                           formatCount(Limit));
}

StringRef heapprof::stackMarker(const Context &C) {
  switch (C.Kind) {
  case StackKind::Complete:
    return C.Leaf == RootNode ? "[no stack]" : "";
  case StackKind::Truncated:
    return "[truncated]";
  case StackKind::Overflow:
    return "[other stacks]";
  case StackKind::Folded:
    return "[recursion folded]";
  }
  llvm_unreachable("invalid kind of stack");
}
