//===- RuntimeCalls.h - What the runtime counts -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H
#define HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H

#include "format/Detail.h"
#include "instrumentation-pass/analysis/Operations.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof {

/// See HEAPPROF_READ_FUNCTION. \p Times may be null for once.
void emitCall(llvm::IRBuilderBase &Builder, detail::Plane Which,
              llvm::Value *Address, llvm::Value *Bytes, uint64_t LaneBytes,
              llvm::Value *Times = nullptr);

/// Has the runtime count \p Op, which is what \p I does. This may split blocks.
void emitCalls(llvm::Instruction &I, const Operation &Op, bool Atomically);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_DETAIL_RUNTIMECALLS_H
