//===- HtmlReport.h - `show` for a browser ----------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_HTMLREPORT_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_HTMLREPORT_H

#include "tools/profdata-heap/support/ReportOptions.h"

namespace heapprof {

void writeHtmlReport(llvm::raw_ostream &OS, const View &V,
                     const ReportOptions &Options);
/// Writes SVG. The cost must have passed checkTotal.
void writeFlameGraph(llvm::raw_ostream &OS, const View &V,
                     const ReportOptions &Options);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_HTML_HTMLREPORT_H
