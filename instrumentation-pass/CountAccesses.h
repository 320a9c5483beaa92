//===- CountAccesses.h - The counting pass ----------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTACCESSES_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTACCESSES_H

#include "llvm/IR/PassManager.h"

namespace heapprof {

/// Adds counter updates to the functions that SelectFunctionsPass chose. It
/// runs after all optimization, so it counts what the optimized program does.
struct CountAccessesPass : llvm::PassInfoMixin<CountAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
  static bool isRequired() { return true; }

  bool MergeUpdates;
};

/// Leaves counting to the linker, and makes the link fail unless it does run
/// CountAccessesPass. The alternative is a profile that silently lacks counts.
struct DeferCountingPass : llvm::PassInfoMixin<DeferCountingPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTACCESSES_H
