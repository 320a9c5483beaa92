//===- Barriers.h - Where counts must be up to date -------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_BARRIERS_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_BARRIERS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace heapprof {

/// A *barrier* is an instruction that an update cannot be delayed past. After
/// it, the function may not go on, or an object may be freed or a profile
/// written, by this thread or by another that it synchronizes with.
class Barriers {
public:
  /// \p M must not be instrumented yet, since an update looks like a barrier.
  explicit Barriers(const llvm::Module &M);

  bool contains(const llvm::Instruction &I) const;
  llvm::SmallPtrSet<const llvm::Loop *, 8>
  loopsWithAny(const llvm::Function &F, const llvm::LoopInfo &Loops) const;

private:
  bool isHarmless(const llvm::CallBase &Call) const;

  /// The functions whose bodies show that a call to them is no barrier.
  llvm::SmallPtrSet<const llvm::Function *, 32> Harmless;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_BARRIERS_H
