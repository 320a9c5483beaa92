//===- TypePasses.h - Tells the runtime about types -------------*- C++ -*-===//
//
// Types are inferred before optimization, while the IR still shows the source's
// variables. The calls that announce them are added after it, perhaps by the
// linker, so that they cannot change what the optimizer does.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_TYPEPASSES_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_TYPEPASSES_H

#include "llvm/IR/PassManager.h"

namespace heapprof::types {

/// Marks each call that is known to return a new object of some type. Also
/// undoes `-fsanitize=alloc-token`, which is on only for its metadata.
struct MarkTypesPass : llvm::PassInfoMixin<MarkTypesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Replaces the marks with calls of HEAPPROF_TYPE_FUNCTION.
struct AnnounceTypesPass : llvm::PassInfoMixin<AnnounceTypesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_TYPEPASSES_H
