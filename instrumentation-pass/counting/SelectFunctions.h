//===- SelectFunctions.h - Chooses the functions to count -------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H

#include "instrumentation-pass/counting/Selection.h"
#include "llvm/IR/PassManager.h"

#include <string>
#include <vector>

namespace heapprof {

/// Selects the functions that CountAccessesPass is to instrument. It runs
/// before any optimization, while functions and calls are as in the source.
struct SelectFunctionsPass : llvm::PassInfoMixin<SelectFunctionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &) const;
  static bool isRequired() { return true; }

  UpdateMode Mode;
  bool Detail;
  std::vector<std::string> IgnoreListPaths;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H
