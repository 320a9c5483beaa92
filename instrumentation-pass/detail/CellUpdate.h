//===- CellUpdate.h - The code that updates cells ---------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H

#include "format/Detail.h"
#include "instrumentation-pass/counting/Operations.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof {

/// The most that one addition may add to a count. That leaves room for a signal
/// handler to add as much again before the test.
constexpr unsigned MaxStep = detail::SpillFrom / 2;

/// Returns the address of the cell of \p Address.
llvm::Value *emitLookup(llvm::IRBuilderBase &Builder, detail::Plane Which,
                        llvm::Value *Address);

/// Adds \p Steps to consecutive cells, the first of which is \p Offset cells
/// away from \p Cells. It writes no other cell.
void emitAdditions(llvm::IRBuilderBase &Builder, llvm::Value *Cells,
                   int64_t Offset, llvm::ArrayRef<detail::Cell> Steps);

/// Has the runtime count \p Op, which is what \p I does. This may split blocks.
void emitCalls(llvm::Instruction &I, const Operation &Op);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_CELLUPDATE_H
