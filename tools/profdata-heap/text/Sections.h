//===- Sections.h - The parts of the text report ----------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H

#include "profile/analysis/UsageSummary.h"
#include "tools/profdata-heap/support/ReportOptions.h"
#include "tools/profdata-heap/text/Printer.h"

namespace heapprof::text {

/// How many contexts or groups are listed unless the user chooses a number.
constexpr size_t DefaultTop = 10;

void writeSummary(Printer &Out, const View &V);
void writeProcesses(Printer &Out, const View &V, const ReportOptions &Options);
void writeTimeline(Printer &Out, const View &V);
void writeHistograms(Printer &Out, const Figures &F);
void writeContexts(Printer &Out, const View &V, const ReportOptions &Options);
void writeGroups(Printer &Out, const View &V, const ReportOptions &Options);
void writeTree(Printer &Out, const View &V, const ReportOptions &Options);

void writeBytes(Printer &Out, const UsageSummary &Sum, llvm::StringRef Label);
/// Prints the bytes and the type, and the type's fields if they are few or \p
/// AllRows is set.
void writeDetail(Printer &Out, const Figures &F, bool AllRows);
void writeTypes(Printer &Out, const View &V, const ReportOptions &Options);

/// How many of \p Cells a bar fills. Anything above 0 shows.
size_t scale(uint64_t Value, uint64_t Most, size_t Cells);

/// "app (pid 7 on n1)"
std::string describeRun(const Profile &P, const Run &R);

/// Heads a list of \p Shown of \p All rows that cost \p ShownCost together.
void writeListHeading(Printer &Out, const Cost &By, size_t Shown,
                      const std::string &All, CostValue ShownCost,
                      CostValue TotalCost);

} // namespace heapprof::text

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TEXT_SECTIONS_H
