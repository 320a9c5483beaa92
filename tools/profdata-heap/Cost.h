//===- Cost.h - What contexts are ranked by ---------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COST_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COST_H

#include "profile/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

/// Holds any 64-bit count exactly, and a density as well.
using CostValue = long double;

struct Cost {
  llvm::StringLiteral Name;
  llvm::StringLiteral Description;
  /// Unset where it was not measured, or is not defined.
  std::optional<CostValue> (*Measure)(const Figures &);
  /// With its unit.
  std::string (*Format)(CostValue);
  /// The costs of several contexts add up to a total.
  bool Additive;
};

llvm::ArrayRef<Cost> allCosts();
/// Null if there is no such cost.
const Cost *findCost(llvm::StringRef Name);

/// The \p Limit costliest contexts, in descending order. Those without the cost
/// come last. Ties go to more bytes, then to more allocations.
std::vector<const Context *> rankContexts(const Profile &P, const Cost &By,
                                          size_t Limit);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COST_H
