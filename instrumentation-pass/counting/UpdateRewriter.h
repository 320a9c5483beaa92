//===- UpdateRewriter.h - Carries out an update plan ------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H

#include "instrumentation-pass/counting/Selection.h"
#include "instrumentation-pass/counting/UpdatePlan.h"

namespace heapprof {

/// Inserts the updates of \p Plan, and the code that keeps its pending counts.
void applyPlan(llvm::Function &F, const UpdatePlan &Plan, UpdateMode Mode,
               llvm::FunctionAnalysisManager &FAM);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H
