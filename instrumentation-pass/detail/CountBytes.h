//===- CountBytes.h - Instruments a function for detail ---------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_COUNTBYTES_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_COUNTBYTES_H

#include "instrumentation-pass/analysis/Pointers.h"
#include "instrumentation-pass/counting/Selection.h"
#include "llvm/IR/PassManager.h"

namespace heapprof {

class Barriers;

struct DetailOptions {
  UpdateMode Mode;
  /// Whether accesses may share lookups and additions.
  bool Merge;
  Storage Where;
};

/// Counts each access of \p F in the planes of format/Detail.h.
void countBytes(llvm::Function &F, const DetailOptions &Options,
                const Exemptions &Exempt, const Barriers &Barriers,
                llvm::FunctionAnalysisManager &FAM);

/// Returns where the objects of \p M may lie. Variables count if it has pools.
Storage storageInDetail(const llvm::Module &M);

/// Makes a link with \p M take in all of the runtime's part for detail mode.
void requireDetailRuntime(llvm::Module &M);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_COUNTBYTES_H
