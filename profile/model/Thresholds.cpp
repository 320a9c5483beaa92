//===- Thresholds.cpp - The boundaries between classes --------------------===//

#include "profile/model/Thresholds.h"
#include <array>
#include <cmath>

using namespace llvm;
using namespace heapprof;

ArrayRef<ThresholdSetting> heapprof::thresholdSettings() {
  static constexpr auto Settings = std::to_array<ThresholdSetting>({
      {"hot-percent", &Thresholds::HotPercent,
       "Hot needs this percentage of the mean density"},
      {"hot-density", &Thresholds::HotDensity,
       "Hot also needs this many accesses per byte"},
      {"cold-percent", &Thresholds::ColdPercent,
       "Cold up to this percentage of the mean density"},
      {"sparse-percent", &Thresholds::SparsePercent,
       "Cold up to this percentage of the mean, if sparse"},
      {"sparse-density", &Thresholds::SparseDensity,
       "Sparse up to this many accesses per byte"},
      {"short-percent", &Thresholds::ShortPercent,
       "Short-lived up to this percentage of the run"},
      {"long-percent", &Thresholds::LongPercent,
       "Long-lived from this percentage of the run"},
  });
  return Settings;
}

Error Thresholds::validate() const {
  for (const ThresholdSetting &Setting : thresholdSettings()) {
    double Value = this->*Setting.Member;
    if (!std::isfinite(Value) || std::signbit(Value))
      return createStringError("--" + Setting.Name +
                               " must be a number, 0 or greater");
  }
  return Error::success();
}
