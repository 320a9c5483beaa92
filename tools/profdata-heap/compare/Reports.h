//===- Reports.h - The output of diff and check -----------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_REPORTS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_REPORTS_H

#include "tools/profdata-heap/compare/Budget.h"
#include "llvm/Support/raw_ostream.h"

namespace heapprof::compare {

struct DiffReport {
  const Comparison &Both;
  const Cost &SortBy;
  /// How many contexts to list. Each format has its own default.
  std::optional<size_t> Top;
  std::vector<std::string> Notes;
  /// For text.
  bool FullStacks = false;
  /// Whether HTML quotes the source files that the new profile names.
  bool EmbedSource = true;
};

struct CheckReport {
  /// Null without a baseline.
  const Side *Base;
  const Side &New;
  llvm::ArrayRef<Verdict> Verdicts;
  std::vector<std::string> Notes;
};

void writeText(llvm::raw_ostream &OS, const DiffReport &Report);
void writeText(llvm::raw_ostream &OS, const CheckReport &Report);
void writeJson(llvm::raw_ostream &OS, const DiffReport &Report);
void writeJson(llvm::raw_ostream &OS, const CheckReport &Report);
/// The cost must have passed checkTotal.
void writeHtml(llvm::raw_ostream &OS, const DiffReport &Report);

} // namespace heapprof::compare

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_REPORTS_H
