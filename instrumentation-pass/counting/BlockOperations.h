//===- BlockOperations.h - Copies, fills and comparisons --------*- C++ -*-===//
//
// The runtime counts every call that reaches memcpy and its kin, and the back
// end is free to turn such an operation into a call or a call into inline code.
// To count each exactly once, the plugin makes that choice, in
// asInlineBlockOperation: a small operation is counted inline and can no longer
// become a call, and all others stay calls.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H

#include "instrumentation-pass/analysis/Pointers.h"

namespace heapprof {

class Exemptions;

/// Holds the back end to that choice. This replaces instructions by loads and
/// stores that must not be counted, so it comes after counting.
void lowerBlockOperations(llvm::Function &F, Storage Where,
                          const Exemptions &Exempt,
                          const llvm::TargetLibraryInfo &TLI);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H
