//===- UsageSummary.h - Detail over many contexts ---------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_USAGESUMMARY_H
#define HEAPPROF_PROFILE_ANALYSIS_USAGESUMMARY_H

#include "profile/analysis/View.h"
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

/// The UsageTotals of a context or of many, and what they leave out.
struct UsageSummary {
  /// Unset if there is no detail.
  static std::optional<UsageSummary> of(const Figures &F);
  static std::optional<UsageSummary> of(llvm::ArrayRef<Context> Contexts);

  UInt128 Objects = 0;
  UInt128 Bytes = 0;
  UInt128 Accesses = 0;
  UInt128 PlainAccesses = 0;
  UInt128 Read = 0;
  UInt128 Written = 0;
  UInt128 Touched = 0;
  UInt128 OnlyWritten = 0;
  /// Includes the objects of runs without detail. Unset if some run did not
  /// count them.
  std::optional<UInt128> AllObjects = 0;
  bool MayLackAccesses = false;
  /// See Figures::hasFullDetail.
  bool Complete = true;

  /// Whether any byte is known to be used or unused: not if plain code made all
  /// of the accesses. Outputs then show the byte counts as not measured.
  bool hasBytes() const {
    return Read != 0 || Written != 0 ||
           (PlainAccesses == 0 && !MayLackAccesses);
  }
  /// Such as "covers 10 of 30 objects; lacks 5 accesses by code built without
  /// detail". Empty if it is Complete.
  std::string describeGaps() const;

private:
  void add(const Figures &F);
};

/// The contexts that allocate one named type, singly or in arrays.
struct TypeUsage {
  /// Its type is that of a single element.
  Figures Sum;
  UInt128 Elements = 0;
  std::vector<const Context *> Contexts;
};

/// Sums up each type that has fields, over the heap and the pools. The type
/// with the most bytes read and written comes first.
std::vector<TypeUsage> sumByType(const View &V);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_USAGESUMMARY_H
