//===- UpdatePlan.h - Decides which accesses share an update ----*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPLAN_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPLAN_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "instrumentation-pass/counting/Accesses.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/PassManager.h"

#include <utility>
#include <vector>

namespace heapprof {

class Barriers;

/// How to count a *batch*: the accesses to one object in a part of a block that
/// has no barrier. Their count is *pending* until an update makes it visible.
struct BatchPlan {
  llvm::BasicBlock *Block;
  /// This is empty if the batch is only there to update what it inherits.
  llvm::SmallVector<Access, 2> Accesses;
  /// Whether it takes over the count that is pending on entry to the block.
  bool Inherits = false;
  /// Whether that count is never zero, and so comes with an address.
  bool InheritsAddress = false;
  /// Where to update, or null to leave the count pending after the block.
  llvm::Instruction *UpdateBefore = nullptr;
};

using BlockEdge = std::pair<llvm::BasicBlock *, llvm::BasicBlock *>;

/// How to count the accesses to one object. A pending count passes unchanged
/// through the blocks that are not mentioned.
struct ObjectPlan {
  llvm::SmallVector<BatchPlan, 1> Batches;
  /// The edges on which the pending count is to be updated.
  llvm::SmallVector<BlockEdge, 0> EdgeUpdates;
  /// The blocks that leave nothing pending, but lead to one that inherits.
  llvm::SmallVector<llvm::BasicBlock *, 0> ZeroOnExit;
};

using UpdatePlan = std::vector<ObjectPlan>;

/// Plans one update for each access.
UpdatePlan planSeparateUpdates(llvm::ArrayRef<Access> Accesses,
                               const Barriers &Barriers);

/// Where a count may stay pending past the end of a block.
enum class Pending : uint8_t {
  Anywhere,
  /// Only in loops without a barrier whose trip count is known on entry.
  /// Keeping a count elsewhere costs more than an update that is seldom made.
  InCountableLoops,
};

/// Plans the cheapest updates that give the same counts at every barrier.
UpdatePlan planMergedUpdates(llvm::Function &F, llvm::ArrayRef<Access> Accesses,
                             const Barriers &Barriers, Pending Where,
                             llvm::FunctionAnalysisManager &FAM);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_UPDATEPLAN_H
