//===- Automaton.h - Recognizes contexts at run time ------------*- C++ -*-===//
//
// Only a few call sites are *marked*: each decision's outermost one, and those
// needed where that leaves two decisions alike. What is left of a decision's
// path is its pattern, and a pattern applies when it ends the sequence of
// marked calls that a thread is in. Finding the longest such pattern is what an
// Aho-Corasick automaton does, and its state is the hint word of
// format/Hints.h.
//
// Most patterns have a single site, which then just stores a constant. Longer
// ones arise when a caller and a callee decide together:
//
//     xmalloc@key    make@users   hot        xmalloc@key    make@logs   cold
//     xmalloc@value  make@users   cold       xmalloc@value  make@logs   hot
//
// Here the two calls to `make` each enter a state of their own, and the two
// calls to `xmalloc` choose by it.
//
// The automaton depends on the profile alone, so all translation units agree on
// it without link-time optimization.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_AUTOMATON_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_AUTOMATON_H

#include "profile/model/Plan.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <vector>

namespace heapprof::hints {

/// A value of the hint word. Its low byte is a Placement, and the bits above it
/// number the partly matched pattern that the thread is in.
using State = uint32_t;
constexpr unsigned StateIndexShift = 8;

/// The next state, by the index of the current one. An index past the end is
/// taken as 0.
using Transition = llvm::SmallVector<State, 1>;

class Automaton {
public:
  Automaton(llvm::ArrayRef<CallSite> Sites, llvm::ArrayRef<Decision> Decisions);

  bool hasMarkedSites() const { return !Transitions.empty(); }

  /// Returns the effect of entering \p Calls, outermost first. It has one
  /// element if it does not depend on the state, and none if no call is marked.
  Transition enter(llvm::ArrayRef<SiteId> Calls) const;

private:
  llvm::DenseMap<SiteId, Transition> Transitions;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_AUTOMATON_H
