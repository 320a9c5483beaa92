//===- HintPasses.h - Applies a profile's hints -----------------*- C++ -*-===//
//
// The first pass runs before the optimizer and matches calls to the profile.
// The second runs after it, so hints neither get in the way of inlining nor
// keep an allocation alive, and the marked sites of an inline chain cost a
// single update.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTPASSES_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTPASSES_H

#include "llvm/IR/PassManager.h"
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace heapprof::hints {

/// The last argument of `operator new(size_t, __hot_cold_t)`.
struct HotColdValues {
  uint8_t Cold;
  uint8_t Ordinary;
  uint8_t Hot;
};

struct HintOptions {
  std::string ProfilePath;
  /// Set if hints go to those operators, instead of to our allocator library.
  std::optional<HotColdValues> HotColdNew;
};

/// What the first pass leaves for the second.
struct Session;
std::shared_ptr<Session> createSession(HintOptions Options);

struct MatchProfilePass : llvm::PassInfoMixin<MatchProfilePass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &) const;
  static bool isRequired() { return true; }

  std::shared_ptr<Session> Shared;
};

struct ApplyHintsPass : llvm::PassInfoMixin<ApplyHintsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &) const;
  static bool isRequired() { return true; }

  std::shared_ptr<Session> Shared;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTPASSES_H
