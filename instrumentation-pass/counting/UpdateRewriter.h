//===- UpdateRewriter.h - Carries out an update plan ------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H

#include "instrumentation-pass/counting/UpdatePlan.h"

namespace heapprof {

/// Inserts one update. See Target::emitCounterUpdate for the parameters.
using UpdateEmitter =
    llvm::function_ref<void(llvm::Instruction *Before, llvm::Value *Address,
                            llvm::Value *Count, uint64_t Bound)>;

/// Inserts the updates of \p Plan, and the code that keeps its pending counts.
void applyPlan(llvm::Function &F, const UpdatePlan &Plan,
               llvm::FunctionAnalysisManager &FAM, UpdateEmitter Emit);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEREWRITER_H
