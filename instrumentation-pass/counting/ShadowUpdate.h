//===- ShadowUpdate.h - The code that updates a counter ---------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SHADOWUPDATE_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SHADOWUPDATE_H

#include "instrumentation-pass/counting/Marks.h"

namespace llvm {
class Value;
} // namespace llvm

namespace heapprof {

/// Adds \p Count, an i64, to the counter of \p Address.
void emitShadowUpdate(llvm::Instruction *Before, llvm::Value *Address,
                      llvm::Value *Count, UpdateMode Mode);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SHADOWUPDATE_H
