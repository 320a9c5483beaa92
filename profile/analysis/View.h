//===- View.h - A profile as reports see it ---------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_VIEW_H
#define HEAPPROF_PROFILE_ANALYSIS_VIEW_H

#include "profile/analysis/Cost.h"
#include "profile/analysis/FrameTable.h"
#include "profile/analysis/Selection.h"
#include "profile/model/Classify.h"
#include "profile/model/Profile.h"
#include <memory>

namespace heapprof {

/// Whether the objects that a context left live count as leaks.
enum class LeakKind : uint8_t { Leak, Permanent, Suppressed };

llvm::StringRef toString(LeakKind Kind);

struct LiveBlocks {
  UInt128 Objects = 0;
  UInt128 Bytes = 0;
  /// These mean nothing unless the totals have lost bytes.
  UInt128 LostObjects = 0;
  UInt128 LostBytes = 0;
};

/// The moments of the run with the highest peak that stand for a Window.
struct MomentRange {
  std::optional<Moment> From;
  Moment To;
};

/// A profile, cut down to what the user selected, with what every report needs
/// to know about it.
class View {
public:
  static llvm::Expected<View> create(Profile Whole,
                                     const Selection &Wanted = {});

  /// Has only the selected contexts, but all runs, frames and strings.
  const Profile &profile() const { return *P; }
  const FrameTable &frames() const { return Frames; }
  /// Classifies relative to the whole profile, so selecting changes no class.
  const Classifier &classes() const { return Classes; }
  /// The totals of the selected contexts. The peak is their share of the whole
  /// profile's.
  const Totals &totals() const { return Sum; }
  /// How many contexts were not selected. The runs and their timelines include
  /// them.
  size_t numLeftOut() const { return NumLeftOut; }

  /// The reasons why the profile's figures are incomplete or may be off.
  /// Sampling is not among them, since each report says that in its own way.
  llvm::ArrayRef<Caveat> caveats() const { return Caveats; }

  /// Set if the selection has a window of time.
  const std::optional<MomentRange> &window() const { return Time; }

  /// Whether the contexts are those of pool objects.
  bool isOfPools() const { return OfPools; }
  /// For a view of the heap, the same selection of the pool contexts, if there
  /// are any.
  const View *pools() const { return Pools.get(); }

  NodeId siteOf(const Context &C) const { return Frames.siteOf(C.Leaf); }

  /// \p C must be an element of profile().Contexts.
  LeakKind leakKind(const Context &C) const {
    return LeakKinds[&C - P->Contexts.data()];
  }
  /// Like Cost::ValueOf, but permanent and suppressed blocks are not leaks.
  std::optional<CostValue> costOf(const Cost &By, const Context &C) const;
  /// Adds up costOf over the contexts that have the cost.
  CostValue sumOf(const Cost &By) const;
  /// Means nothing unless totals() has leaks.
  LiveBlocks liveBlocks(LeakKind Kind) const;

private:
  explicit View(Profile Whole);
  static llvm::Expected<View> select(Profile Whole, const Selection &Wanted);
  static llvm::Expected<View> selectPools(Profile Whole,
                                          const Selection &Wanted);
  void classifyLeaks(const Suppressions &Accepted);
  llvm::Error applyWindow(const Window &Wanted);

  std::unique_ptr<Profile> P;
  FrameTable Frames;
  Classifier Classes;
  Totals Sum;
  std::vector<Caveat> Caveats;
  size_t NumLeftOut = 0;
  std::vector<LeakKind> LeakKinds;
  bool OfPools = false;
  std::optional<MomentRange> Time;
  std::unique_ptr<View> Pools;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_VIEW_H
