//===- Units.h - Numbers as people read them --------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_UNITS_H
#define HEAPPROF_PROFILE_MODEL_UNITS_H

#include "profile/model/Numbers.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace heapprof {

/// "1234567"
std::string formatInteger(UInt128 Value);
/// "1,234,567"
std::string formatCount(UInt128 Value);
/// "0.00123", "1.5" or "1,235": three digits, or all those before the point.
std::string formatNumber(double Value);
/// "<0.1%", "4.2%" or "42%". Only the exact values give "0%" and "100%".
std::string formatPercent(double Percent);
/// "24 B" or "1.18 MiB"
std::string formatBytes(UInt128 Bytes);
/// "800 ns", "1.23 ms" or "2.5 h"
std::string formatDuration(UInt128 Nanoseconds);
/// "24 B" or "24 B to 2 KiB"
std::string formatByteRange(uint64_t Min, uint64_t Max);
/// "1 object" or "1,234 objects". The plural takes an s.
std::string countOf(UInt128 Count, llvm::StringRef Noun);
/// "4.2%"
std::string formatShare(long double Part, long double Whole);

/// Half the width of the 95% confidence interval of an estimate.
long double marginOfError(long double Variance);
/// " +/-12%", with the margin of error, or nothing if the estimate is exact.
std::string formatMargin(long double Estimate, long double Variance);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_UNITS_H
