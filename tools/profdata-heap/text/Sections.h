//===- Sections.h - The parts of the text report ----------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H

#include "profile/analysis/UsageSummary.h"
#include "tools/profdata-heap/support/ReportOptions.h"
#include "tools/profdata-heap/text/Page.h"

namespace heapprof::text {

/// How many contexts or groups are listed unless the user says.
constexpr size_t DefaultTop = 10;

void writeSummary(Page &Out, const View &V);
void writeProcesses(Page &Out, const View &V, const ReportOptions &Options);
void writeTimeline(Page &Out, const View &V);
void writeHistograms(Page &Out, const Figures &F);
void writeContexts(Page &Out, const View &V, const ReportOptions &Options);
void writeGroups(Page &Out, const View &V, const ReportOptions &Options);
void writeTree(Page &Out, const View &V, const ReportOptions &Options);

void writeBytes(Page &Out, const UsageSummary &Sum, llvm::StringRef Label);
/// The bytes, the type, and its table if that is short or \p AllRows is set.
void writeDetail(Page &Out, const Figures &F, bool AllRows);
void writeTypes(Page &Out, const View &V, const ReportOptions &Options);

/// "app (pid 7 on n1)"
std::string describeRun(const Profile &P, const Run &R);

/// Heads a list of \p Shown of \p All rows that cost \p ShownCost together.
void writeListHeading(Page &Out, const View &V, const Cost &By, size_t Shown,
                      const std::string &All, CostValue ShownCost);

} // namespace heapprof::text

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H
