//===- Alignment.cpp - Pair the calls of two versions ---------------------===//

#include "tools/profdata-heap/compare/Alignment.h"
#include "llvm/ADT/Sequence.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::compare;

/// The largest table of scores, which bounds the work for each call.
constexpr size_t MaxCells = size_t{1} << 18;

static auto placeOf(const Call &C) {
  return std::tuple(C.File, C.Offset, C.Column);
}

static auto totalsOf(const Call &C) {
  return std::tuple(C.Allocated.Objects, C.Allocated.Bytes);
}

static unsigned similarity(const Call &A, const Call &B) {
  const CallTotals &X = A.Allocated;
  const CallTotals &Y = B.Allocated;
  const bool HasSizes = !X.Size.empty();
  const std::pair<bool, unsigned> Evidence[] = {
      {A.File == B.File, 1},
      {A.Offset == B.Offset, 1},
      {placeOf(A) == placeOf(B), 1},
      {A.Column == B.Column, 2},
      {X.Objects == Y.Objects, 3},
      {X.Accesses != 0 && X.Accesses == Y.Accesses, 3},
      {HasSizes && X.Size.Min == Y.Size.Min, 3},
      {HasSizes && X.Size.Max == Y.Size.Max, 3},
      {totalsOf(A) == totalsOf(B), 4}};
  unsigned Score = 1;
  for (auto [Holds, Weight] : Evidence)
    Score += Holds ? Weight : 0;
  return Score;
}

namespace {

struct Aligner {
  Aligner(ArrayRef<Call> Base, ArrayRef<Call> New)
      : Base(Base), New(New), BasePaired(Base.size()), NewPaired(New.size()) {}

  void pair(size_t InBase, size_t InNew) {
    Pairs.emplace_back(InBase, InNew);
    BasePaired[InBase] = true;
    NewPaired[InNew] = true;
  }

  /// Pairs the remaining calls that have equal keys, first with first.
  template <typename KeyFunction> void pairBy(KeyFunction KeyOf) {
    std::map<decltype(KeyOf(Call())), SmallVector<size_t, 1>> Waiting;
    for (size_t I : reverse(seq(Base.size())))
      if (!BasePaired[I])
        Waiting[KeyOf(Base[I])].push_back(I);
    for (size_t J : seq(New.size()))
      if (auto It = Waiting.find(KeyOf(New[J]));
          !NewPaired[J] && It != Waiting.end() && !It->second.empty())
        pair(It->second.pop_back_val(), J);
  }

  void pairInOrder();

  ArrayRef<Call> Base;
  ArrayRef<Call> New;
  std::vector<bool> BasePaired;
  std::vector<bool> NewPaired;
  std::vector<std::pair<size_t, size_t>> Pairs;
};

} // namespace

/// Finds the pairs with the greatest similarity in all that do not cross.
void Aligner::pairInOrder() {
  std::vector<unsigned> Scores((Base.size() + 1) * (New.size() + 1));
  auto BestFrom = [&](size_t I, size_t J) -> unsigned & {
    return Scores[(I * (New.size() + 1)) + J];
  };
  auto IfPaired = [&](size_t I, size_t J) {
    return similarity(Base[I], New[J]) + BestFrom(I + 1, J + 1);
  };
  for (size_t I : reverse(seq(Base.size())))
    for (size_t J : reverse(seq(New.size())))
      BestFrom(I, J) =
          std::max({IfPaired(I, J), BestFrom(I + 1, J), BestFrom(I, J + 1)});
  for (size_t I = 0, J = 0; I != Base.size() && J != New.size();) {
    if (BestFrom(I, J) == IfPaired(I, J))
      pair(I++, J++);
    else if (BestFrom(I, J) == BestFrom(I + 1, J))
      ++I;
    else
      ++J;
  }
}

std::vector<std::pair<size_t, size_t>> compare::alignCalls(ArrayRef<Call> Base,
                                                           ArrayRef<Call> New) {
  Aligner A(Base, New);
  if (std::ranges::equal(Base, New, {}, placeOf, placeOf)) {
    // The code is the same, whatever the figures suggest.
    for (size_t I : seq(Base.size()))
      A.pair(I, I);
  } else if (Base.size() * New.size() <= MaxCells) {
    A.pairInOrder();
    A.pairBy(totalsOf); // Those that changed places.
  } else {
    A.pairBy([](const Call &C) { return std::pair(placeOf(C), totalsOf(C)); });
    A.pairBy(totalsOf);
    A.pairBy(placeOf);
  }
  return std::move(A.Pairs);
}
