//===- SelectFunctions.h - Chooses the functions to count -------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H

#include "instrumentation-pass/counting/Marks.h"
#include "llvm/IR/PassManager.h"

#include <string>
#include <vector>

namespace heapprof {

/// Marks the functions that CountAccessesPass is to instrument. It runs before
/// any optimization, while functions and calls are still those of the source.
class SelectFunctionsPass : public llvm::PassInfoMixin<SelectFunctionsPass> {
public:
  SelectFunctionsPass(UpdateMode Mode, bool Detail,
                      std::vector<std::string> IgnoreListPaths)
      : Mode(Mode), Detail(Detail),
        IgnoreListPaths(std::move(IgnoreListPaths)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  UpdateMode Mode;
  bool Detail;
  std::vector<std::string> IgnoreListPaths;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTFUNCTIONS_H
