//===- Groups.cpp - Accesses that share an update -------------------------===//

#include "instrumentation-pass/detail/Groups.h"
#include "llvm/Analysis/ScalarEvolution.h"

#include <iterator>

using namespace llvm;

namespace heapprof {

using detail::Cell;

/// How many groups an access tries to join, the latest first.
constexpr size_t MaxCandidates = 16;

static bool isNear(const APInt &Offset) {
  // An access's offset from its base, and that base's offset from the group's,
  // may each take half of the limit.
  return Offset.abs().ult((MaxOffset / 2) - MaxInlineBytes);
}

static std::pair<Value *, int64_t> splitOffset(const ByteAccess &A) {
  APInt Offset(64, 0);
  Value *Base = A.Address->stripAndAccumulateConstantOffsets(
      A.At->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  if (Base->getType() != A.Address->getType() || !isNear(Offset))
    return {A.Address, 0};
  return {Base, Offset.getSExtValue()};
}

/// Returns \p To less \p From, if that is a small constant, as it is between
/// the copies of an unrolled loop's body.
static std::optional<int64_t> distance(Value *From, Value *To,
                                       ScalarEvolution &SE) {
  if (From == To)
    return 0;
  const std::optional<APInt> Difference =
      SE.computeConstantDifference(SE.getSCEV(To), SE.getSCEV(From));
  if (!Difference || !isNear(*Difference))
    return std::nullopt;
  return Difference->getSExtValue();
}

static SmallVector<Cell, 16> cellsOf(const ByteAccess &A) {
  SmallVector<Cell, 16> Cells(A.Bytes, {1, 0});
  if (A.LaneBytes != 0)
    for (uint64_t First = 0; First < A.Bytes; First += A.LaneBytes)
      Cells[First] = {0, 1};
  return Cells;
}

static bool tryToJoin(Steps &Sums, int64_t Offset, ArrayRef<Cell> Cells) {
  for (const auto &[At, Sum] :
       make_range(Sums.lower_bound(Offset),
                  Sums.lower_bound(Offset + std::ssize(Cells)))) {
    const Cell Step = Cells[At - Offset];
    if (std::cmp_greater(
            std::max(Sum.Others + Step.Others, Sum.Starts + Step.Starts),
            detail::MaxStep))
      return false;
  }
  for (const Cell Step : Cells) {
    Cell &Sum = Sums[Offset++];
    Sum.Others += Step.Others;
    Sum.Starts += Step.Starts;
  }
  return true;
}

std::vector<Group> formGroups(ArrayRef<ByteAccess> Accesses,
                              ScalarEvolution *SE) {
  std::vector<Group> Groups;
  for (const ByteAccess &A : Accesses) {
    const auto [Base, Offset] = splitOffset(A);
    const SmallVector<Cell, 16> Cells = cellsOf(A);
    const auto Join = [&](Group &Open) {
      const auto Distance =
          Open.Which == A.Which ? distance(Open.Base, Base, *SE) : std::nullopt;
      if (!Distance || !tryToJoin(Open.Added, *Distance + Offset, Cells))
        return false;
      Open.Last = A.At;
      return true;
    };
    if (SE &&
        any_of(reverse(MutableArrayRef(Groups).take_back(MaxCandidates)), Join))
      continue;
    tryToJoin(Groups.emplace_back(Group{Base, A.Which, {}, A.At}).Added, Offset,
              Cells);
  }
  return Groups;
}

} // namespace heapprof
