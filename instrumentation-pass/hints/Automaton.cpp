//===- Automaton.cpp - Recognizes contexts at run time --------------------===//

#include "instrumentation-pass/hints/Automaton.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace heapprof::hints {

/// The marked sites of a path, innermost first.
using Pattern = std::vector<SiteId>;
using SiteSet = DenseSet<SiteId>;

static Pattern patternOf(const Decision &D, const SiteSet &Marked) {
  Pattern Kept;
  copy_if(D.Path, std::back_inserter(Kept),
          [&](SiteId Site) { return Marked.contains(Site); });
  return Kept;
}

/// Ensures that no pattern begins another with a different placement, by
/// marking the sites at which their paths part.
static SiteSet chooseMarkedSites(ArrayRef<const Decision *> Decisions) {
  SiteSet Marked;
  for (const Decision *D : Decisions)
    Marked.insert(D->Path.back());

  for (size_t Before = 0; Before != Marked.size();) {
    Before = Marked.size();
    std::vector<Pattern> Patterns;
    for (const Decision *D : Decisions)
      Patterns.push_back(patternOf(*D, Marked));
    for (const auto [A, Short] : zip(Decisions, Patterns)) {
      for (const auto [B, Long] : zip(Decisions, Patterns)) {
        if (A->Where == B->Where ||
            ArrayRef(Long).take_front(Short.size()) != ArrayRef(Short))
          continue;
        const auto [InA, InB] = std::ranges::mismatch(A->Path, B->Path);
        if (InA == A->Path.end() || InB == B->Path.end())
          continue; // Only a damaged plan has such paths.
        Marked.insert(*InA);
        Marked.insert(*InB);
      }
    }
  }
  return Marked;
}

/// The value for the longest key that begins \p Seen, or the default one.
template <typename T>
static T longestMatch(const std::map<Pattern, T> &Map, Pattern Seen) {
  for (; !Seen.empty(); Seen.pop_back())
    if (const auto It = Map.find(Seen); It != Map.end())
      return It->second;
  return T();
}

/// Drops the entries at the end that an index past the end stands for anyway.
static void trim(Transition &Next) {
  while (Next.size() > 1 && Next.back() == Next.front())
    Next.pop_back();
}

Automaton::Automaton(ArrayRef<CallSite> Sites, ArrayRef<Decision> Decisions) {
  // A decision against a hint matters only if it undoes an outer site's hint.
  SmallVector<const Decision *> Selected;
  for (const Decision &D : Decisions)
    if (D.Where.isHint() || D.UnderHint)
      Selected.push_back(&D);
  const SiteSet Marked = chooseMarkedSites(Selected);

  // A state remembers the outer part of a pattern that has yet to be completed.
  std::map<Pattern, Placement> Complete;
  std::map<Pattern, uint32_t> Indices;
  std::vector<Pattern> Remembered(1);
  for (const Decision *D : Selected) {
    Pattern Rest = patternOf(*D, Marked);
    Complete[Rest] = D->Where;
    // A recursive call must find that it has completed the pattern already.
    const CallSite &Last = Sites[Rest.front()];
    if (Rest.size() == 1 || Last.Callee != Last.Function)
      Rest.erase(Rest.begin());
    for (; !Rest.empty(); Rest.erase(Rest.begin()))
      if (Indices.try_emplace(Rest, Remembered.size()).second)
        Remembered.push_back(Rest);
  }

  for (const SiteId Site : Marked) {
    Transition &Next = Transitions[Site];
    for (Pattern Seen : Remembered) {
      // Paths name a recursive site once.
      if (Seen.empty() || Seen.front() != Site)
        Seen.insert(Seen.begin(), Site);
      Next.push_back(longestMatch(Indices, Seen) << StateIndexShift |
                     longestMatch(Complete, Seen).bits());
    }
    trim(Next);
  }
}

Transition Automaton::enter(ArrayRef<SiteId> Calls) const {
  Transition Result;
  for (const SiteId Site : Calls) {
    const auto It = Transitions.find(Site);
    if (It == Transitions.end())
      continue;
    const Transition &Next = It->second;
    if (Result.empty()) {
      Result = Next;
      continue;
    }
    for (State &Current : Result) {
      const size_t Index = Current >> StateIndexShift;
      Current = Next[Index < Next.size() ? Index : 0];
    }
  }
  trim(Result);
  return Result;
}

} // namespace heapprof::hints
