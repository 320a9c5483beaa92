//===- Sizes.h - How a call computes its size -------------------*- C++ -*-===//
//
// This reads IR as Clang emits it, where `sizeof` has become a constant but the
// arithmetic around it is still as written.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_SIZES_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_SIZES_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace heapprof::types {

struct SizeExpression {
  /// Takes apart the product of \p Operands.
  explicit SizeExpression(llvm::ArrayRef<const llvm::Value *> Operands);

  std::optional<uint64_t> Constant;
  /// The constants among the factors, if it is a product.
  llvm::SmallVector<uint64_t, 2> Factors;
  /// The constants among the terms, if it is a sum.
  llvm::SmallVector<uint64_t, 2> Terms;
};

/// Returns the size that \p Call asks for. If the callee has no `alloc_size` to
/// say which argument that is, each integer argument is a candidate.
llvm::SmallVector<SizeExpression, 1> sizesOf(const llvm::CallBase &Call);

/// Whether \p Call makes an object of just the size asked for. An arena may
/// instead return the start of a new chunk, which an array would seem to fill.
bool allocatesExactly(const llvm::CallBase &Call);

/// The bytes that the code after \p Call to `operator new[]` keeps for itself.
uint64_t cookieSize(const llvm::CallBase &Call);

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_SIZES_H
