//===- RuntimeCalls.h - What the runtime counts -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H

#include "format/Detail.h"
#include "instrumentation-pass/analysis/Operations.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof {

/// Calls \p Name, a function of format/Detail.h that returns nothing.
void callRuntime(llvm::IRBuilderBase &Builder, llvm::StringRef Name,
                 llvm::ArrayRef<llvm::Value *> Arguments);

/// Has the runtime count a range, with the arguments of HEAPPROF_READ_FUNCTION.
/// A null \p Times means once.
void emitRangeCall(llvm::IRBuilderBase &Builder, detail::Plane Which,
                   llvm::Value *Address, llvm::Value *Bytes, uint64_t LaneBytes,
                   llvm::Value *Times = nullptr);

/// Has the runtime count \p Op. This may split blocks.
void emitOperationCalls(const Operation &Op, bool Atomically);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H
