//===- TextReport.h - `show --format=text` ----------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_TEXTREPORT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_TEXTREPORT_H

#include "tools/profdata-heap/support/ReportOptions.h"

namespace heapprof {

void writeTextReport(llvm::raw_ostream &OS, const View &V,
                     const ReportOptions &Options);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_TEXTREPORT_H
