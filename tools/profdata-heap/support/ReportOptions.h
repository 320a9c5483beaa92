//===- ReportOptions.h - What `show` asks of a format -----------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_REPORTOPTIONS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_REPORTOPTIONS_H

#include "profile/analysis/CallTree.h"
#include "profile/analysis/Cost.h"
#include "profile/analysis/Groups.h"
#include "profile/analysis/View.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace heapprof {

constexpr unsigned ReportedPercentiles[] = {50, 90, 99};

struct ReportOptions {
  const Cost &SortBy;
  /// How many contexts or groups to list. Each format has its own default.
  std::optional<size_t> Top;
  /// Print every frame. The formats other than text always do.
  bool FullStacks = false;
  /// If set, these groups are listed.
  const Groups *Grouped = nullptr;

  /// Add up detail by type. Text lists the types instead of the contexts.
  bool Types = false;

  /// For text and HTML.
  size_t MaxFindings = 5;
  /// Whether HTML quotes the source files that the profile names.
  bool EmbedSource = true;

  // The rest are for text.
  TreeKind Tree = TreeKind::None;
  /// A tree sums up the branches with a smaller share.
  double MinPercent = 1;
  bool Histograms = false;
  bool Timeline = false;
  bool AllProcesses = false;
  /// Print a context's fields or offsets however many there are.
  bool AllFields = false;
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_REPORTOPTIONS_H
