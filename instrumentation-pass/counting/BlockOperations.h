//===- BlockOperations.h - Copies, fills and comparisons --------*- C++ -*-===//
//
// The runtime counts every call that reaches memcpy and its kin, and the back
// end is free to turn such an operation into a call or a call into inline code.
// To count each exactly once, that choice is made here: a small operation is
// counted inline and can no longer become a call, and all others stay calls.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H

#include "instrumentation-pass/counting/Pointers.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class CallBase;
class Function;
class TargetLibraryInfo;
class Value;
} // namespace llvm

namespace heapprof {

class Exemptions;

struct BlockOperation {
  llvm::SmallVector<llvm::Value *, 2> Operands;
  llvm::Value *Length;
};

/// Describes \p Call if it is a block operation that is counted inline.
std::optional<BlockOperation>
asInlineBlockOperation(const llvm::CallBase &Call,
                       const llvm::TargetLibraryInfo &TLI);

/// Holds the back end to that choice. This replaces instructions by loads and
/// stores that must not be counted, so it comes after counting.
void lowerBlockOperations(llvm::Function &F, Storage Where,
                          const Exemptions &Exempt,
                          const llvm::TargetLibraryInfo &TLI);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BLOCKOPERATIONS_H
