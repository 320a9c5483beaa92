//===- Selection.h - The part of a profile to look at -----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_SELECTION_H
#define HEAPPROF_PROFILE_ANALYSIS_SELECTION_H

#include "profile/analysis/FrameTable.h"
#include "profile/analysis/Suppressions.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Regex.h"
#include <memory>
#include <string>
#include <vector>

namespace heapprof {

/// Matches a frame by its function, its file or its module.
class FramePattern {
public:
  static llvm::Expected<FramePattern> create(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  bool matches(llvm::StringRef Name) const {
    return Name.contains(Text) || (!IsLiteral && Expression->match(Name));
  }

private:
  explicit FramePattern(llvm::StringRef Text)
      : Text(Text), Expression(std::make_shared<llvm::Regex>(Text)),
        IsLiteral(llvm::Regex::isLiteralERE(Text)) {}

  std::string Text;
  std::shared_ptr<const llvm::Regex> Expression;
  bool IsLiteral;
};

/// A time in a run.
struct Offset {
  uint64_t Ns = 0;
  bool IsBeforeEnd = false;
};

/// A range of time, or without From one moment.
struct Window {
  std::optional<Offset> From;
  Offset To;
};

struct Selection {
  /// Unless this is empty, only the stacks that match one of them stay.
  std::vector<FramePattern> Focus;
  std::vector<FramePattern> Ignore;
  /// Names of functions, or globs, that count as part of the allocator.
  std::vector<std::string> Wrappers;
  Suppressions AcceptedLeaks;
  /// Look at the pool contexts instead of the heap's.
  bool Pools = false;
  /// Sets Figures::InWindow.
  std::optional<Window> Time;
  /// Is told of a pattern that matches no frame.
  void (*Warn)(llvm::StringRef Message) = nullptr;
};

/// By NodeId, whether the stack that ends there has a function, a file or a
/// module with a name that \p Matches.
llvm::BitVector findStacks(const Profile &P, const FrameTable &Frames,
                           llvm::function_ref<bool(llvm::StringRef)> Matches);

/// Drops the contexts that Focus and Ignore rule out.
void filterContexts(Profile &P, const FrameTable &Frames,
                    const Selection &Wanted);

/// Cuts each stack at its outermost wrapper, and adds up those that become
/// equal.
llvm::Error cutWrappers(Profile &P, const FrameTable &Frames,
                        const Selection &Wanted);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_SELECTION_H
