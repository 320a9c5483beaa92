//===- CallSites.h - One context for each call in the source ----*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H

#include "llvm/IR/PassManager.h"

namespace heapprof {

/// Forbids merging the calls in \p F that may lead to an allocation. A merged
/// call has one return address and no line, and so would its context.
void keepCallSitesApart(llvm::Function &F);

/// Extends keepCallSitesApart to the calls that the optimizer has since made in
/// the same functions, such as calloc for malloc and memset.
class KeepNewCallSitesApartPass
    : public llvm::PassInfoMixin<KeepNewCallSitesApartPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
