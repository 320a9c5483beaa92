//===- Receivers.h - Where a call's result goes -----------------*- C++ -*-===//
//
// This reads IR as Clang emits it, with every variable still in memory.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_RECEIVERS_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_RECEIVERS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/DenseMap.h"

namespace heapprof::types {

/// The variable, field or function result that takes a pointer.
struct Receiver {
  /// What it is declared to point to, or null if that is `void` or unknown.
  const llvm::DIType *Pointee = nullptr;
  /// Where the pointer is stored, or null if it is the function's result.
  const llvm::Value *Address = nullptr;

  /// Whether the program subscripts it with a variable, as an array of Pointee.
  bool isIndexed(const llvm::CallBase &Call) const;
};

/// Finds the receiver of each call in one function.
class Receivers {
public:
  explicit Receivers(const llvm::Function &F);

  Receiver of(const llvm::CallBase &Call) const;

private:
  Receiver find(const llvm::Value &Pointer, unsigned Depth) const;
  const llvm::DIType *typeAt(const llvm::Value *Address, unsigned Depth) const;
  const llvm::DIType *typeAt(const llvm::GEPOperator &GEP,
                             unsigned Depth) const;

  const llvm::Function &F;
  llvm::DenseMap<const llvm::Value *, const llvm::DIType *> Variables;
};

/// What \p F is declared to return a pointer to, if that is known.
const llvm::DIType *returnedPointee(const llvm::Function &F);

/// Whether \p Outer is \p Inner, or has it as its first member or base.
bool startsWith(const llvm::DIType *Outer, const llvm::DIType *Inner);

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_RECEIVERS_H
