//===- Cost.h - What contexts are ranked by ---------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_COST_H
#define HEAPPROF_PROFILE_ANALYSIS_COST_H

#include "profile/model/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace heapprof {

/// Holds any 64-bit count exactly, and a density as well.
using CostValue = long double;

struct Cost {
  llvm::StringLiteral Name;
  llvm::StringLiteral Description;
  /// Unset where it was not measured, or is not defined.
  std::optional<CostValue> (*ValueOf)(const Figures &);
  /// The cost's field of the totals, or null if the cost does not add up.
  std::optional<UInt128> Totals::*Total;
  /// Prints a value with its unit.
  std::string (*Format)(CostValue);
  /// The costs of several contexts add up to a total.
  bool isAdditive() const { return Total != nullptr; }
};

/// The costs that reports list side by side.
llvm::ArrayRef<Cost> allCosts();
/// Those, then `live` as another name of `leaked`, and then `resident`, which
/// no context has.
llvm::ArrayRef<Cost> namedCosts();
/// The cost of Figures::InWindow, for a range of time or for one moment.
const Cost &windowCost(bool IsRange);
/// Null if there is no such cost.
const Cost *findCost(llvm::StringRef Name);

/// The variance of the sum of a cost over some contexts, which is 0 if it is
/// exact. It allows for what no sample has seen.
class CostVariance {
public:
  /// A sum over no objects may lack \p Floor's unseen bytes or accesses.
  explicit CostVariance(const Cost &By, Uncertainty Floor = {})
      : By(By), IsKnown(By.isAdditive()), Floor(std::move(Floor)) {}
  CostVariance &add(const Figures &F);
  /// Unset if it is unknown, and for a cost that does not add up.
  std::optional<CostValue> value() const;

private:
  const Cost &By;
  bool IsKnown;
  Uncertainty Floor;
  Uncertainty Error;
  /// Of a cost other than accesses.
  CostValue Variance = 0;
  CostValue Objects = 0;
  CostValue Bytes = 0;
};

/// What is likely to have gone unseen in any one context of \p P.
Uncertainty unseenIn(const Profile &P);

/// " +/-12%" for the estimate of such a cost, and otherwise nothing.
std::string formatMargin(const Cost &By, const Figures &F);

/// Fails, saying why, if no context of \p P has a figure for \p By.
llvm::Error checkMeasured(const Profile &P, const Cost &By);
/// Also fails unless the cost adds up, and every run measured it. \p Use is
/// what needs that, as in "a flame graph".
llvm::Error checkTotal(const Profile &P, const Cost &By, llvm::StringRef Use);

/// The indices of the \p Limit costliest of \p Rows, in descending order. Those
/// without the cost come last. Ties go to more bytes, then to more allocations.
std::vector<size_t> rankFigures(llvm::ArrayRef<const Figures *> Rows,
                                const Cost &By, size_t Limit);

/// Ranks contexts, or anything else with Stats, and returns pointers to them.
template <typename Range>
auto rankRows(const Range &Rows, const Cost &By, size_t Limit) {
  std::vector<decltype(&*Rows.begin())> All;
  std::vector<const Figures *> Stats;
  for (const auto &Row : Rows) {
    All.push_back(&Row);
    Stats.push_back(&Row.Stats);
  }
  decltype(All) Ranked;
  for (size_t Index : rankFigures(Stats, By, Limit))
    Ranked.push_back(All[Index]);
  return Ranked;
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_COST_H
