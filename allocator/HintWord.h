//===- HintWord.h - The hint, and the class that it names -------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_HINTWORD_H
#define HEAPPROF_ALLOCATOR_HINTWORD_H

#include "format/Hints.h"

namespace heapprof::alloc {

using hints::Heat;
using hints::Lifetime;
using hints::Placement;

extern constinit thread_local uint32_t HintWord __asm__(HEAPPROF_HINT_STATE)
    __attribute__((visibility("default")));

inline Placement currentHint() { return Placement::fromState(HintWord); }

/// A class is a placement without its group. Class 0 is the unhinted one.
constexpr unsigned NumClasses = 9;

constexpr unsigned classOf(Placement Where) {
  return static_cast<unsigned>(Where.heat()) * 3 +
         static_cast<unsigned>(Where.lifetime());
}

constexpr Placement placementOf(unsigned Class, unsigned Group = 0) {
  return {static_cast<Heat>(Class / 3), static_cast<Lifetime>(Class % 3),
          Group};
}

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_HINTWORD_H
