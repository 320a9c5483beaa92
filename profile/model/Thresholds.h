//===- Thresholds.h - The boundaries between classes ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_THRESHOLDS_H
#define HEAPPROF_PROFILE_MODEL_THRESHOLDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace heapprof {

/// Classify.h applies these, and thresholdSettings() describes each.
struct Thresholds {
  double HotPercent = 100;
  double HotDensity = 1;
  double ColdPercent = 1;
  double SparsePercent = 50;
  double SparseDensity = 1;
  double ShortPercent = 10;
  double LongPercent = 40;

  /// Checks that every value is finite and not negative.
  llvm::Error validate() const;
  bool operator==(const Thresholds &) const = default;
};

/// One threshold, as a user sets it.
struct ThresholdSetting {
  llvm::StringLiteral Name;
  double Thresholds::*Member;
  llvm::StringLiteral Help;
};

llvm::ArrayRef<ThresholdSetting> thresholdSettings();

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_THRESHOLDS_H
