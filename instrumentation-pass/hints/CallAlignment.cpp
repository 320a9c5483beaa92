//===- CallAlignment.cpp - Finds calls after an edit ----------------------===//

#include "instrumentation-pass/hints/CallAlignment.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace heapprof::hints {

static constexpr int SameCalleeScore = 8;
static constexpr int PossibleCalleeScore = 3;
static constexpr int SameColumnScore = 3;
static constexpr int OtherDistanceScore = -2;

/// A call to a complete constructor (C1) may run the base one (C2), as an
/// alias.
static bool isSameFunction(StringRef A, StringRef B) {
  if (A.size() != B.size())
    return false;
  const auto [InA, InB] = std::ranges::mismatch(A, B);
  return InA == A.end() ||
         (A.starts_with("_Z") && InA != A.begin() &&
          is_contained("CD", InA[-1]) && *InA + *InB == '1' + '2' &&
          std::equal(InA + 1, A.end(), InB + 1));
}

static bool isSamePlace(const CallSite &Old, const SourceCall &New) {
  return Old.LineOffset == New.LineOffset && Old.Column == New.Column;
}

static int scoreCallee(const CallSite &Old, const SourceCall &New) {
  if ((Old.IsAllocation && New.HasAllocation) ||
      any_of(New.Callees, [&](StringRef Callee) {
        return isSameFunction(Callee, Old.Callee);
      }))
    return SameCalleeScore;
  const bool CalledLibrary = Old.Callee.empty() && !Old.IsAllocation;
  return New.HasIndirectCall || (CalledLibrary && New.HasExternalCall)
             ? PossibleCalleeScore
             : 0;
}

/// Returns how alike the two are, or 0 if they cannot be the same call.
static int score(const CallSite &Old, const SourceCall &New) {
  const int Callee = scoreCallee(Old, New);
  const int Column = Old.Column == New.Column ? SameColumnScore : 0;
  if (Callee == SameCalleeScore || (Callee != 0 && Column != 0))
    return Callee + Column;
  // An alias or a thunk goes by another name.
  return isSamePlace(Old, New) ? 1 : 0;
}

/// The usual case: every call is where it was, and calls what it did.
static bool alignUnchanged(ArrayRef<const CallSite *> Profiled,
                           ArrayRef<SourceCall> Source,
                           MutableArrayRef<std::optional<size_t>> Partners) {
  const SourceCall *Next = Source.begin();
  for (auto [Old, Partner] : zip(Profiled, Partners)) {
    Next = std::find_if(Next, Source.end(), [&](const SourceCall &New) {
      return isSamePlace(*Old, New);
    });
    if (Next == Source.end() || scoreCallee(*Old, *Next) == 0)
      return false;
    Partner = Next - Source.begin();
  }
  return true;
}

namespace {
/// The last pair of an alignment.
struct Pair {
  size_t Old = 0;
  size_t New = 0;
  int Total = 0;
  /// Pair 0 is the start of the function, which has not moved.
  size_t Previous = 0;
};
} // namespace

std::vector<std::optional<size_t>>
alignCalls(ArrayRef<const CallSite *> Profiled, ArrayRef<SourceCall> Source) {
  std::vector<std::optional<size_t>> Partners(Profiled.size());
  if (alignUnchanged(Profiled, Source, Partners))
    return Partners;

  std::vector<Pair> Pairs(1);
  const auto Better = [&](size_t A, size_t B) {
    return Pairs[B].Total > Pairs[A].Total ? B : A;
  };
  // Of the pairs for earlier profiled calls: the best that uses only the first
  // N source calls, and the best that has moved by each distance.
  std::vector<size_t> BestWithin(Source.size() + 1);
  DenseMap<int64_t, size_t> BestAtDistance = {{0, 0}};
  const auto DistanceOf = [&](size_t Old, size_t New) {
    return int64_t{Source[New].LineOffset} - Profiled[Old]->LineOffset;
  };

  for (size_t Old = 0; Old < Profiled.size(); ++Old) {
    const size_t FirstOfRow = Pairs.size();
    for (size_t New = 0; New < Source.size(); ++New) {
      const int Score = score(*Profiled[Old], Source[New]);
      if (Score == 0)
        continue;
      Pair Best = {Old, New,
                   Pairs[BestWithin[New]].Total + Score + OtherDistanceScore,
                   BestWithin[New]};
      if (const auto It = BestAtDistance.find(DistanceOf(Old, New));
          It != BestAtDistance.end()) {
        const Pair &SameDistance = Pairs[It->second];
        if ((It->second == 0 || SameDistance.New < New) &&
            SameDistance.Total + Score >= Best.Total)
          Best = {Old, New, SameDistance.Total + Score, It->second};
      }
      Pairs.push_back(Best);
    }
    for (size_t Index = FirstOfRow; Index < Pairs.size(); ++Index) {
      const size_t New = Pairs[Index].New;
      BestWithin[New + 1] = Better(BestWithin[New + 1], Index);
      size_t &SameDistance =
          BestAtDistance.try_emplace(DistanceOf(Old, New), Index).first->second;
      SameDistance = Better(SameDistance, Index);
    }
    for (size_t Count = 1; Count <= Source.size(); ++Count)
      BestWithin[Count] = Better(BestWithin[Count - 1], BestWithin[Count]);
  }

  std::ranges::fill(Partners, std::nullopt);
  for (size_t Index = BestWithin.back(); Index != 0;
       Index = Pairs[Index].Previous)
    Partners[Pairs[Index].Old] = Pairs[Index].New;
  return Partners;
}

} // namespace heapprof::hints
