//===- Sweeps.h - Counts a loop's accesses after it -------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_SWEEPS_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_SWEEPS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "instrumentation-pass/detail/Groups.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/PassManager.h"

#include <optional>
#include <vector>

namespace heapprof {

/// The accesses of one loop that the runtime can count all at once, when the
/// loop has ended. Its iterations are known on entry, and have no barrier.
///
/// A *sweep* is some accesses that together move through a range without a gap
/// or an overlap, or else one that stays in its place:
///
///     for (i = 0; i < n; i += 2)       read(&a[0], 4 * n)
///       s += a[i] * a[i + 1] * *k;     read(k, 4), n / 2 times
///
/// A few iterations are cheaper to count one by one, so the loop keeps those
/// updates behind a test.
///
/// In a nest, a sweep often repeats or continues the one before, as the rows of
/// a matrix do. It then stays pending, at most until the outer loop ends.
class SweptLoop {
public:
  /// The edge by which a loop ends.
  struct Exit {
    llvm::BranchInst *Latch;
    unsigned Successor;
  };

  /// \p Outer is the loop around \p L, if that has no barrier either, and
  /// \p Accesses are its own, in reverse post-order: none is in an inner cycle.
  /// Adds those that it will count to \p Taken, and changes no control flow.
  static std::optional<SweptLoop>
  plan(const llvm::Loop &L, const llvm::Loop *Outer,
       llvm::ArrayRef<ByteAccess *> Accesses,
       llvm::SmallPtrSetImpl<const ByteAccess *> &Taken,
       llvm::FunctionAnalysisManager &FAM);

  /// Splits blocks, and needs no analysis.
  void emit() const;

private:
  struct Sweep {
    detail::Plane Which;
    uint64_t LaneBytes;
    /// The lowest address of the first iteration.
    llvm::Value *Start;
    int64_t Stride;
    /// How many bytes one iteration covers.
    uint64_t Bytes;
    /// The variable of its PendingRange, or null if it is counted at once.
    llvm::AllocaInst *Pending;
  };

  void countSweeps(llvm::IRBuilderBase &Builder) const;

  Exit OwnExit = {};
  /// This is set only if some sweep has a PendingRange.
  std::optional<Exit> OuterExit;
  llvm::Value *Iterations = nullptr;
  llvm::Value *IsShort = nullptr;
  std::vector<Sweep> Sweeps;
  /// The same accesses, for a short loop, and the last of them.
  std::vector<Group> Groups;
  llvm::Instruction *Last = nullptr;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_SWEEPS_H
