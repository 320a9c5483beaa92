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

/// What to make of the objects that a context left live.
enum class LeakKind : uint8_t { Leak, Permanent, Suppressed };

llvm::StringRef toString(LeakKind Kind);

struct LiveBlocks {
  UInt128 Objects = 0;
  UInt128 Bytes = 0;
};

class View {
public:
  static llvm::Expected<View> create(Profile Whole,
                                     const Selection &Wanted = {});

  /// Has the selected contexts only. Its other tables are those of the whole.
  const Profile &profile() const { return *P; }
  const FrameTable &frames() const { return Frames; }
  /// Relative to the whole, so that selecting changes no class.
  const Classifier &classes() const { return Classes; }
  /// Of the selected contexts. The peak is their share of the whole's.
  const Totals &totals() const { return Sum; }
  /// How many contexts were not selected. The runs and their timelines include
  /// them.
  size_t numLeftOut() const { return NumLeftOut; }

  /// Why the whole's figures are incomplete or may be off, apart from their
  /// being estimates, which each report says in its own way.
  llvm::ArrayRef<Caveat> caveats() const { return Caveats; }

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
  /// As Cost::Measure, but permanent and suppressed blocks are not leaks.
  std::optional<CostValue> costOf(const Cost &By, const Context &C) const;
  /// Of costOf, over the contexts that have it.
  CostValue sumOf(const Cost &By) const;
  /// Means nothing unless totals() has leaks.
  LiveBlocks liveBlocks(LeakKind Kind) const;

private:
  explicit View(Profile Whole);
  static llvm::Expected<View> select(Profile Whole, const Selection &Wanted);
  static llvm::Expected<View> selectPools(Profile Whole,
                                          const Selection &Wanted);
  void sortOutLeaks(const Suppressions &Accepted);

  std::unique_ptr<Profile> P;
  FrameTable Frames;
  Classifier Classes;
  Totals Sum;
  std::vector<Caveat> Caveats;
  size_t NumLeftOut = 0;
  std::vector<LeakKind> LeakKinds;
  bool OfPools = false;
  std::unique_ptr<View> Pools;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_VIEW_H
