//===- Routines.h - Calls of the runtime's routines -------------*- C++ -*-===//
//
// A routine of format/AArch64.h is called from inline assembly, so the compiler
// keeps its values in all the registers that the routine keeps. It does see x30
// change, and therefore saves and signs the return address as for any call.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_ROUTINES_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_ROUTINES_H

#include "llvm/IR/IRBuilder.h"

namespace heapprof::aarch64 {

/// Returns the assembly that calls the routine \p Name.
std::string callOf(const llvm::Twine &Name);

/// Emits inline assembly that keeps its place among calls and other assembly.
llvm::CallInst *emitAssembly(llvm::IRBuilderBase &Builder, llvm::Type *Result,
                             const llvm::Twine &Text,
                             const llvm::Twine &Constraints,
                             llvm::ArrayRef<llvm::Value *> Operands = {});

/// Calls the routine \p Name with one or two \p Arguments. With one, the result
/// is what the routine leaves in x15.
llvm::CallInst *emitRoutineCall(llvm::IRBuilderBase &Builder,
                                const llvm::Twine &Name,
                                llvm::ArrayRef<llvm::Value *> Arguments);

} // namespace heapprof::aarch64

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_ROUTINES_H
