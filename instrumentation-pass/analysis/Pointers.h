//===- Pointers.h - What a pointer may point to -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_POINTERS_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_POINTERS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace heapprof {

/// Where the objects are whose accesses count.
enum class Storage : uint8_t {
  Heap,
  /// Also the variables that a pool might carve its objects from.
  HeapAndArenas,
};

/// False if \p Pointer, which may be a vector, provably points elsewhere: to a
/// stack, a global, thread-local storage or another address space.
bool mayPointInto(Storage Where, const llvm::Value *Pointer);

/// Whether \p Base is a constant or was cast from an integer. Offsets from such
/// a pointer may lead to any object, as they do from null.
bool isIntegerBase(const llvm::Value *Base);

/// Names the object behind each pointer of a function by a *root*: a value that
/// dominates the pointer and from which it is derived by offsets alone. Two
/// pointers with one root point into the same object, until the root's
/// instruction runs again.
class ObjectRoots {
public:
  explicit ObjectRoots(const llvm::Function &F);

  const llvm::Value *rootOf(const llvm::Value *Pointer) const;

private:
  const llvm::Value *deriveRoot(const llvm::Instruction &I) const;

  llvm::DenseMap<const llvm::Value *, const llvm::Value *> Roots;
  /// The phis that are known to choose between objects.
  llvm::SmallPtrSet<const llvm::Value *, 16> Ambiguous;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_POINTERS_H
