//===- Comparison.h - The costs of two versions -----------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_COMPARISON_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_COMPARISON_H

#include "tools/profdata-heap/compare/Matching.h"

namespace heapprof::compare {

/// Every cost but density is an integer.
inline bool isInteger(const Cost &By) { return By.Name != "density"; }

/// The cost of some contexts, held exactly.
struct Amount {
  UInt128 Sum = 0;
  /// The divisor: the objects of a mean lifetime, the bytes of a density, or
  /// else 1. It is never 0.
  UInt128 Per = 1;
  /// Of an estimate. It is 0 if that is unknown.
  CostValue Variance = 0;

  /// A mean lifetime rounds down.
  Amount rounded(const Cost &By) const {
    return isInteger(By) ? Amount{Sum / Per, 1, Variance} : *this;
  }
  CostValue value(const Cost &By) const {
    const Amount Rounded = rounded(By);
    return static_cast<CostValue>(Rounded.Sum) /
           static_cast<CostValue>(Rounded.Per);
  }
};

/// One of the profiles that are compared.
class Side {
public:
  /// \p V must outlive this.
  Side(const View &V, llvm::StringRef Path);

  const View &view() const { return V; }
  llvm::StringRef path() const { return Path; }

  /// Whether every run measured the cost.
  bool measured(const Cost &By) const { return entry(By).Measured; }
  /// Fails, naming the profile, unless measured().
  llvm::Error checkMeasured(const Cost &By) const;
  /// These are unset if the cost was not measured, or is a mean of nothing.
  /// Only the user's unsuppressed leaks count as leaked.
  std::optional<Amount> total(const Cost &By) const { return entry(By).Total; }
  std::optional<Amount> amountOf(const Cost &By,
                                 llvm::ArrayRef<const Context *> Some) const;
  /// What the total has beyond the sum of its contexts. Only a peak, and the
  /// accesses of pools, have any.
  CostValue unattributed(const Cost &By) const;

private:
  struct Entry {
    bool Measured = false;
    std::optional<Amount> Total;
  };
  const Entry &entry(const Cost &By) const {
    return Entries[&By - namedCosts().data()];
  }

  const View &V;
  std::string Path;
  bool IsEstimated;
  Uncertainty Unseen;
  std::vector<Entry> Entries;
};

/// One cost, before and after.
struct Change {
  const Cost &By;
  std::optional<Amount> Base;
  std::optional<Amount> New;

  std::optional<CostValue> delta() const {
    if (!Base || !New)
      return std::nullopt;
    return New->value(By) - Base->value(By);
  }
  /// That of the delta, if the two were sampled independently.
  CostValue variance() const {
    return (Base ? Base->Variance : 0) + (New ? New->Variance : 0);
  }
  /// Whether sampling could account for the delta. The bar is three standard
  /// errors, since a comparison asks this of many contexts.
  bool mayBeChance() const {
    const CostValue Delta = delta().value_or(0);
    return variance() != 0 && Delta * Delta <= 3 * 3 * variance();
  }
};

enum class Status : uint8_t { Added, Removed, Changed, Unchanged };

llvm::StringRef toString(Status S);

/// Whether both are dumps of the same run, and of no other.
bool areOfOneRun(const View &Base, const View &New);

/// Whether a change in \p By makes a context count as changed.
inline bool isRepeatable(const Cost &By) {
  return By.isAdditive() && By.Total != &Totals::PinnedBytes;
}

struct Comparison {
  /// A match is then of all the contexts of a group.
  Comparison(const Side &Base, const Side &New, Grouping By = Grouping::Context)
      : Base(Base), New(New), GroupedBy(By),
        Matches(By == Grouping::Context
                    ? matchContexts(Base.view(), New.view())
                    : matchGroups(Base.view(), New.view(), By)) {}

  Change total(const Cost &By) const {
    return {By, Base.total(By), New.total(By)};
  }
  Change changeOf(const Cost &By, const Match &M) const {
    return {By, Base.amountOf(By, M.Base), New.amountOf(By, M.New)};
  }
  /// Lifetimes and pinned bytes do not count, since no two runs have the same.
  /// Nor does a change that may be chance, even from or to nothing.
  Status statusOf(const Match &M) const;
  /// All matches, by the size of their change in either direction. Between two
  /// dumps of one run, growth in live bytes comes first. Ties go to the greater
  /// change in other costs.
  std::vector<const Match *> rank(const Cost &By) const;

  const Side &Base;
  const Side &New;
  Grouping GroupedBy;
  std::vector<Match> Matches;

private:
  /// The sum of the sizes of the changes in all costs that add up.
  CostValue distanceOf(const Match &M) const;
};

/// What a reader must know to trust the figures for \p Costs, in sentences that
/// are not escaped. \p Base may be null.
std::vector<std::string> listNotes(const Side *Base, const Side &New,
                                   llvm::ArrayRef<const Cost *> Costs);

} // namespace heapprof::compare

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_COMPARE_COMPARISON_H
