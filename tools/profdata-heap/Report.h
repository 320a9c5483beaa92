//===- Report.h - The formats of `show` -------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_REPORT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_REPORT_H

#include "profile/Profile.h"
#include "tools/profdata-heap/Cost.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace heapprof {

struct ReportOptions {
  const Cost &SortBy;
  /// How many contexts to list. Each format has its own default.
  std::optional<size_t> Top;
  /// Fold nothing away. Only text does so otherwise.
  bool FullStacks = false;
};

void writeTextReport(llvm::raw_ostream &OS, const Profile &P,
                     const ReportOptions &Options);
void writeJsonReport(llvm::raw_ostream &OS, const Profile &P,
                     const ReportOptions &Options);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_REPORT_H
