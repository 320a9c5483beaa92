//===- RunBuilder.h - Make a profile of another tool's run ------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_RUNBUILDER_H
#define HEAPPROF_PROFILE_IMPORT_RUNBUILDER_H

#include "profile/model/ProfileBuilder.h"

namespace heapprof {

/// Builds stacks from the outside in, and gives each its context.
class RunBuilder {
public:
  struct Call {
    FrameId Id;
    bool InAllocator;
  };
  /// The frames of one address, innermost first.
  using InlineChain = llvm::SmallVector<Call, 2>;

  struct Stack {
    NodeId Leaf = RootNode;
    /// The innermost frame outside the allocator.
    NodeId Site = RootNode;
  };

  /// \p Measured lists the figures that the other profiler records.
  explicit RunBuilder(Measure Measured) : Unmeasured(~Measured) {}

  StringId addString(llvm::StringRef Text) { return Builder.addString(Text); }
  llvm::StringRef string(StringId Id) const {
    return Builder.current().string(Id);
  }
  Call addCall(const Frame &F);
  Call addCall(const SourceFrame &F, StringId Module) {
    return addCall(Builder.intern(F, Module));
  }
  Stack push(Stack Callers, const InlineChain &Chain);

  /// Contexts are numbered from 0, in the order of their first mention.
  uint32_t contextOf(Stack S, StackKind Kind);
  Figures &figures(uint32_t Context) { return Contexts[Context].Stats; }
  /// Returns the figures of an empty context.
  Figures noFigures() const;

  /// Sets the Unmeasured and the Sum of \p R. Fails if the stacks are out of
  /// proportion to \p FileSize.
  llvm::Expected<Profile> finish(Run R, uint64_t FileSize) &&;

private:
  Measure Unmeasured;
  ProfileBuilder Builder;
  std::vector<Context> Contexts;
  llvm::DenseMap<std::pair<NodeId, StackKind>, uint32_t> Indices;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_RUNBUILDER_H
