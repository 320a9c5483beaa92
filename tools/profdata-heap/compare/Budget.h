//===- Budget.h - Limits on costs -------------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_BUDGET_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_BUDGET_H

#include "tools/profdata-heap/compare/Comparison.h"

namespace heapprof::compare {

enum class BudgetKind : uint8_t { Max, MaxGrowth };

/// Returns the name of the option that sets such a budget.
llvm::StringRef toString(BudgetKind Kind);

/// Reads "1.5s" as nanoseconds.
llvm::Expected<uint64_t> parseDuration(llvm::StringRef Text);

struct Budget {
  /// Reads "peak=64MiB", or "allocations=5%" for growth.
  static llvm::Expected<Budget> parse(BudgetKind Kind, llvm::StringRef Text);

  BudgetKind Kind;
  const Cost *By;
  /// The limit is in the cost's own unit, or for growth in percent.
  Amount Limit;
  /// The limit as the user wrote it.
  std::string Spelling;
};

struct Verdict {
  /// The number of culprits to name unless the user chooses another.
  static constexpr size_t DefaultCulprits = 3;

  Budget Of;
  /// New is always set, and so is Base for a budget on growth.
  Change Total;
  /// The greatest value that passes. That of a density is rounded.
  CostValue Allowed = 0;
  bool Broken = false;
  /// The culprits are those that grew the most, and not the costliest.
  bool BlamesGrowth = false;
  /// The contexts that did most to break the budget, the worst first. Their
  /// Base is empty if there is no baseline.
  std::vector<Match> Culprits = {}; // NOLINT(*-redundant-member-init)
};

/// Fails if a budget cannot be checked. \p Base may be null unless one is on
/// growth.
llvm::Expected<std::vector<Verdict>>
checkBudgets(llvm::ArrayRef<Budget> Budgets, const Side *Base, const Side &New,
             size_t MaxCulprits = Verdict::DefaultCulprits);

} // namespace heapprof::compare

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_BUDGET_H
