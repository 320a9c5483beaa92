//===- UpdatePosition.h - Where in a block an update goes -------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPOSITION_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPOSITION_H

#include "instrumentation-pass/counting/Accesses.h"
#include "llvm/ADT/ArrayRef.h"

namespace heapprof {

/// Returns the instruction before which to update for \p Accesses, which are in
/// one block. It is not later than \p Barrier, if there is one, and the address
/// and count of each access are computed by then.
llvm::Instruction *findUpdatePosition(llvm::ArrayRef<Access> Accesses,
                                      llvm::Instruction *Barrier);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPOSITION_H
