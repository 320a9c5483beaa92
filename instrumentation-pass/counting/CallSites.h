//===- CallSites.h - The calls that a stack trace shows ---------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace heapprof {

/// Whether \p Call enters a function, so that a stack trace could show it.
bool isRealCall(const llvm::CallBase &Call);

/// Returns the point that is reached when \p Call returns, and only then. This
/// may split an edge.
llvm::BasicBlock::iterator afterReturn(llvm::CallBase &Call);

/// Forbids merging the calls in \p F that may lead to an allocation. A merged
/// call has one return address and no line, and so would its context.
void keepCallSitesApart(llvm::Function &F);

/// Extends keepCallSitesApart to the calls that the optimizer has since made in
/// the same functions, such as calloc for malloc and memset.
struct KeepNewCallSitesApartPass
    : llvm::PassInfoMixin<KeepNewCallSitesApartPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
