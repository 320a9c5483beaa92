//===- Masks.h - Code that finds the active lanes ---------------*- C++ -*-===//
//
// A mask is a vector of booleans, of a fixed or a scalable length. All of these
// functions also take the result of maskBits in its place.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MASKS_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MASKS_H

#include "llvm/IR/IRBuilder.h"

namespace heapprof {

/// Returns \p Mask as an integer, unless it is scalable.
llvm::Value *maskBits(llvm::IRBuilderBase &Builder, llvm::Value *Mask);

/// Returns \p Mask with only its first \p Limit lanes left active.
llvm::Value *limitLanes(llvm::IRBuilderBase &Builder, llvm::Value *Mask,
                        llvm::Value *Limit);

/// Returns the number of active lanes, as an i64.
llvm::Value *countActiveLanes(llvm::IRBuilderBase &Builder, llvm::Value *Mask);

/// Returns the index of the first active lane as an i64, or poison.
llvm::Value *firstActiveLane(llvm::IRBuilderBase &Builder, llvm::Value *Mask);

/// Splits the block for a loop over the active lanes. Leaves \p Builder in its
/// body, and returns the index of the current lane.
llvm::Value *loopOverActiveLanes(llvm::IRBuilderBase &Builder,
                                 llvm::Value *Mask);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_MASKS_H
