//===- Selection.h - Which code is counted, kept in the IR ------*- C++ -*-===//
//
// Functions are selected before optimization and instrumented after it, perhaps
// by the linker. Attributes and metadata carry the selection between the two.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTION_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTION_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <cstdint>
#include <optional>

namespace heapprof {

/// The first two are the values of -fheap-profile-update. A Single update takes
/// no lock. format/Sampling.h describes the third.
enum class UpdateMode : uint8_t { Single, Atomic, Sampled };

/// Selects \p F for counting. Short of `always_inline`, selected and other
/// functions are then not inlined into each other.
void selectForCounting(llvm::Function &F, UpdateMode Mode);

/// Returns how to count \p F, if it is selected and not yet instrumented.
std::optional<UpdateMode> requestedMode(const llvm::Function &F);

/// Has a selected function count each byte, as format/Detail.h describes.
void selectForDetail(llvm::Function &F);
bool wantsDetail(const llvm::Function &F);

/// Records that \p F is instrumented, so that it never is a second time.
void setCounted(llvm::Function &F);
bool isCounted(const llvm::Function &F);

/// Keeps the accesses of \p F from being counted wherever it is inlined.
void exemptBody(llvm::Function &F);

/// Recognizes the instructions that came from an exempt body.
class Exemptions {
public:
  explicit Exemptions(const llvm::Module &M);
  bool contains(const llvm::Instruction &I) const;

private:
  llvm::SmallPtrSet<const llvm::MDNode *, 4> Subprograms;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_SELECTION_H
