//===- ProfileBuilder.h - Add up profiles -----------------------*- C++ -*-===//
//
// Holds each distinct string, frame, stack and context once, so its memory does
// not depend on how many inputs there are.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_PROFILEBUILDER_H
#define HEAPPROF_PROFILE_PROFILEBUILDER_H

#include "profile/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <utility>
#include <vector>

namespace heapprof {

class ProfileBuilder {
public:
  StringId addString(llvm::StringRef Text);
  FrameId addFrame(const Frame &F);
  NodeId addNode(const Node &N);
  void addInstrumentedModule(StringId Name);

  /// Adds the contexts of some runs that were not added before. Their IDs are
  /// this builder's, and their BytesAtPeak those of the highest of \p Runs.
  llvm::Error addRuns(llvm::ArrayRef<Run> Runs,
                      llvm::MutableArrayRef<Context> Contexts);
  /// Adds everything in \p Other but its thresholds.
  llvm::Error addProfile(Profile Other);

  /// What has been added, in no particular order.
  const Profile &current() const { return Sum; }

  /// Drops what no context or run refers to, and sorts the rest.
  Profile finish() &&;

private:
  /// Makes \p R the run whose peak is reported, if it is the highest yet.
  bool offerPeak(const Run &R);

  Profile Sum;
  llvm::StringMap<StringId> StringIds;
  std::map<Frame, FrameId> FrameIds;
  llvm::DenseMap<std::pair<NodeId, FrameId>, NodeId> NodeIds;
  llvm::DenseMap<std::pair<NodeId, StackKind>, uint32_t> ContextIndices;
  llvm::DenseSet<StringId> InstrumentedModules;
  std::optional<Run> PeakRun;
  /// The indices of the contexts that have BytesAtPeak.
  std::vector<uint32_t> ContextsAtPeak;
};

/// The error for a failed Figures::add.
llvm::Error makeOverflowError();

} // namespace heapprof

#endif // HEAPPROF_PROFILE_PROFILEBUILDER_H
