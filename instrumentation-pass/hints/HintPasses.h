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

class MatchProfilePass : public llvm::PassInfoMixin<MatchProfilePass> {
public:
  explicit MatchProfilePass(std::shared_ptr<Session> Shared)
      : Shared(std::move(Shared)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::shared_ptr<Session> Shared;
};

class ApplyHintsPass : public llvm::PassInfoMixin<ApplyHintsPass> {
public:
  explicit ApplyHintsPass(std::shared_ptr<Session> Shared)
      : Shared(std::move(Shared)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::shared_ptr<Session> Shared;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTPASSES_H
