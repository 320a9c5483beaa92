//===- PendingRange.h - Joins sweeps at run time ----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_PENDINGRANGE_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_PENDINGRANGE_H

#include "format/Detail.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof {

/// A range that was swept some number of times, and is not counted yet. It is a
/// variable of the instrumented function.
class PendingRange {
public:
  /// Returns a new variable, which is emptied just before \p Position.
  static llvm::AllocaInst *create(llvm::Instruction *Position);

  PendingRange(llvm::AllocaInst *Variable, detail::Plane Which,
               uint64_t LaneBytes)
      : Variable(Variable), Which(Which), LaneBytes(LaneBytes) {}

  // Both of these split the block.

  /// Joins a sweep to the range if it repeats or continues the range. Otherwise
  /// the range is counted, and the sweep takes its place.
  void add(llvm::IRBuilderBase &Builder, llvm::Value *Begin,
           llvm::Value *Bytes) const;
  /// Has the runtime count the range.
  void flush(llvm::IRBuilderBase &Builder) const;

private:
  struct Contents {
    llvm::Value *Begin;
    llvm::Value *Bytes;
    llvm::Value *Times;
  };

  Contents load(llvm::IRBuilderBase &Builder) const;
  void countIf(llvm::IRBuilderBase &Builder, llvm::Value *Condition,
               const Contents &Old) const;

  llvm::AllocaInst *Variable;
  detail::Plane Which;
  uint64_t LaneBytes;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_PENDINGRANGE_H
