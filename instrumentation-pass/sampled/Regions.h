//===- Regions.h - Code that one test for a burst can serve -----*- C++ -*-===//
//
// A *region* is a set of blocks with one entry, no cycle and no call. No burst
// can begin or end within it unnoticed, and copying it adds no call site, which
// would multiply the stacks that the runtime has to keep.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_REGIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_REGIONS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <vector>

namespace heapprof {

/// Each block comes after its predecessors, so the entry is the first.
using Region = llvm::SmallVector<llvm::BasicBlock *, 4>;

/// Returns the regions in which one test would save enough tests at \p Updates.
/// They do not overlap, and have none of the \p Pinned instructions. This
/// splits blocks.
std::vector<Region>
findRegions(llvm::Function &F, llvm::ArrayRef<llvm::Instruction *> Updates,
            const llvm::SmallPtrSetImpl<const llvm::Instruction *> &Pinned,
            llvm::FunctionAnalysisManager &FAM);

/// Returns the branch that leads to the copy if its condition, which is yet to
/// be set, is true. The phis of the entry stay before it.
llvm::BranchInst *duplicateRegion(Region Blocks,
                                  llvm::ValueToValueMapTy &Copies);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_SAMPLED_REGIONS_H
