//===- Accesses.h - What counts as an access --------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_ACCESSES_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_ACCESSES_H

#include "instrumentation-pass/analysis/Operations.h"
#include "instrumentation-pass/analysis/Pointers.h"
#include "llvm/IR/PassManager.h"

#include <vector>

namespace heapprof {

class Exemptions;

/// Returns the operations of \p I that may reach \p Where and that instrumented
/// code must count. This may insert code beside \p I.
llvm::SmallVector<Operation, 2>
countedOperations(llvm::Instruction &I, Storage Where, const Exemptions &Exempt,
                  const llvm::TargetLibraryInfo &TLI);

/// What one instruction adds to the count of one object.
struct Access {
  llvm::Instruction *At;
  /// The pointer through which the object is reached. It may lie outside it.
  llvm::Value *Pointer;
  /// An address that is really accessed, or null whenever Count is zero.
  llvm::Value *Address;
  /// An i64. If it is a constant, it is not zero.
  llvm::Value *Count;
};

/// Whether \p A happens each time that its instruction runs.
bool isCertain(const Access &A);

/// Lists the accesses of \p F that may reach the heap and are counted inline,
/// in the order of their instructions. Addresses and counts that depend on a
/// mask or length are computed by new code just before the access. For
/// the lanes of a scalable gather or scatter, that code may be a loop.
std::vector<Access> findAccesses(llvm::Function &F, const Exemptions &Exempt,
                                 llvm::FunctionAnalysisManager &FAM);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_ACCESSES_H
