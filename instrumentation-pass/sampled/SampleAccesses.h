//===- SampleAccesses.h - Instruments for sampled mode ----------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_SAMPLEACCESSES_H
#define HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_SAMPLEACCESSES_H

#include "instrumentation-pass/counting/UpdatePlan.h"

namespace heapprof {

/// Inserts the updates of \p Plan in the form that format/Sampling.h describes.
void applySampledPlan(llvm::Function &F, const UpdatePlan &Plan,
                      llvm::FunctionAnalysisManager &FAM);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_SAMPLEACCESSES_H
