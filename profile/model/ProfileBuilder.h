//===- ProfileBuilder.h - Add up profiles -----------------------*- C++ -*-===//
//
// Holds each distinct string, frame, stack and context once, so its memory does
// not depend on how many inputs there are.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_PROFILEBUILDER_H
#define HEAPPROF_PROFILE_MODEL_PROFILEBUILDER_H

#include "profile/model/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <array>
#include <map>
#include <utility>
#include <vector>

namespace heapprof {

/// Maps each stack to the position of its context in some table. Nodes are
/// numbered densely, so this needs no hashing.
class ContextIndex {
public:
  /// Returns the position of the context with this stack, and whether
  /// there was none before, in which case it is now \p Next.
  std::pair<uint32_t, bool> insert(NodeId Leaf, StackKind Kind, uint32_t Next) {
    uint32_t &Slot = slot(Leaf, Kind);
    const bool IsNew = Slot == 0;
    if (IsNew)
      Slot = Next + 1;
    return {Slot - 1, IsNew};
  }
  void erase(NodeId Leaf, StackKind Kind) { slot(Leaf, Kind) = 0; }

private:
  uint32_t &slot(NodeId Leaf, StackKind Kind) {
    std::vector<uint32_t> &ByLeaf = Slots[llvm::to_underlying(Kind)];
    if (Leaf >= ByLeaf.size())
      ByLeaf.resize(llvm::NextPowerOf2(Leaf));
    return ByLeaf[Leaf];
  }

  /// One more than the position, or 0.
  std::array<std::vector<uint32_t>, llvm::to_underlying(StackKind::Folded) + 1>
      Slots;
};

class ProfileBuilder {
public:
  StringId addString(llvm::StringRef Text);
  /// Adds the strings of \p F, and returns a frame that refers to them.
  Frame intern(const SourceFrame &F, StringId Module);
  FrameId addFrame(const Frame &F);
  NodeId addNode(const Node &N);
  void addInstrumentedModule(StringId Name);
  void addCaveat(Caveat New) { Sum.Caveats.insert(std::move(New)); }

  /// Adds the contexts of some runs that were not added before. Their IDs are
  /// this builder's, and their BytesAtPeak and History those of the highest of
  /// \p Runs.
  llvm::Error addRuns(llvm::ArrayRef<Run> Runs,
                      llvm::MutableArrayRef<Context> Contexts);
  /// Adds the pool contexts of the runs that were just added.
  llvm::Error addPoolContexts(llvm::MutableArrayRef<Context> Contexts);
  /// Adds everything in \p Other but its thresholds.
  llvm::Error addProfile(Profile Other);

  /// What has been added, in no particular order.
  const Profile &current() const { return Sum; }

  /// Drops what no context or run refers to, and sorts the rest.
  Profile finish() &&;

private:
  /// Makes \p R the run whose peak is reported, if it is the highest yet.
  bool updatePeakRun(const Run &R);

  Profile Sum;
  llvm::StringMap<StringId> StringIds;
  std::map<Frame, FrameId> FrameIds;
  llvm::DenseMap<std::pair<NodeId, FrameId>, NodeId> NodeIds;
  /// What addNode returned last.
  NodeId LastNode = RootNode;
  ContextIndex ContextIndices;
  ContextIndex PoolIndices;
  llvm::DenseSet<StringId> InstrumentedModules;
  std::optional<Run> PeakRun;
  /// The indices of the contexts that have figures of that run alone.
  std::vector<uint32_t> ContextsAtPeak;
};

/// Whether \p P, whose IDs are in range, is as ProfileBuilder::finish() would
/// leave it.
bool isCanonical(const Profile &P);

/// The error for a failed Figures::add.
llvm::Error makeOverflowError();

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_PROFILEBUILDER_H
