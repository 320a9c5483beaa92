//===- Lookups.h - Shares the lookups of cells ------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_LOOKUPS_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_LOOKUPS_H

#include "format/Detail.h"
#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

#include <tuple>

namespace heapprof {

class Barriers;

/// Loads the entry for \p Base from a plane's table; see format/Detail.h.
llvm::Value *emitLookup(llvm::IRBuilderBase &Builder, detail::Plane Which,
                        llvm::Value *Base);

/// A lookup stays valid until the next barrier. So the code of a function is
/// divided into *epochs*: one begins after each barrier, and where different
/// ones meet. Within an epoch, a lookup serves all the code that it dominates.
class Lookups {
public:
  /// \p F must not be instrumented yet.
  Lookups(llvm::Function &F, const Barriers &Barriers,
          llvm::FunctionAnalysisManager &FAM);

  /// Returns the table's entry for \p Base, for new code before \p Position.
  /// Positions must come in reverse post-order.
  llvm::Value *entryFor(llvm::Value *Base, detail::Plane Which,
                        llvm::Instruction *Position);

private:
  /// The epoch in which \p I starts, or 0 if it is unreachable.
  unsigned epochOf(const llvm::Instruction &I) const {
    return Epochs.lookup(&I);
  }
  llvm::Value *anchorOf(llvm::Value *Base) const;
  llvm::Instruction *hoist(const llvm::Value *Base,
                           llvm::Instruction *Position) const;

  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  llvm::ScalarEvolution &SE;
  const llvm::BlockFrequencyInfo &Frequencies;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Epochs;
  /// The lookups that exist, by the pointer looked up, the plane and the epoch.
  llvm::DenseMap<std::tuple<llvm::Value *, detail::Plane, unsigned>,
                 llvm::SmallVector<llvm::Value *, 1>>
      Made;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_LOOKUPS_H
