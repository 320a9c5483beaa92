//===- HintWord.h - The word that hinted code sets --------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_HINTWORD_H
#define HEAPPROF_ALLOCATOR_HINTWORD_H

#include "format/Hints.h"

namespace heapprof::alloc {

using hints::Placement;

extern constinit thread_local uint32_t HintWord __asm__(HEAPPROF_HINT_STATE)
    __attribute__((visibility("default")));

inline Placement currentHint() { return Placement::fromState(HintWord); }

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_HINTWORD_H
