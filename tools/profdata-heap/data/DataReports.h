//===- DataReports.h - `show` for programs and spreadsheets -----*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_DATAREPORTS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_DATAREPORTS_H

#include "tools/profdata-heap/support/ReportOptions.h"

namespace heapprof {

void writeJsonReport(llvm::raw_ostream &OS, const View &V,
                     const ReportOptions &Options);
void writeCsvReport(llvm::raw_ostream &OS, const View &V,
                    const ReportOptions &Options);

/// Returns the contexts that both formats list, each with the view that it
/// belongs to. Those of the heap and of pools are ranked together.
std::vector<std::pair<const View *, const Context *>>
rankAllContexts(const View &V, const ReportOptions &Options);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_DATA_DATAREPORTS_H
