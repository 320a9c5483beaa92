//===- Units.cpp - Numbers as people read them ----------------------------===//

#include "profile/model/Units.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

using namespace llvm;
using namespace heapprof;

std::string heapprof::formatInteger(UInt128 Value) {
  std::string Digits;
  do {
    Digits += static_cast<char>('0' + (Value % 10));
    Value /= 10;
  } while (Value != 0);
  std::ranges::reverse(Digits);
  return Digits;
}

std::string heapprof::formatCount(UInt128 Value) {
  std::string Text = formatInteger(Value);
  for (size_t End = Text.size(); End > 3; End -= 3)
    Text.insert(End - 3, ",");
  return Text;
}

/// Rounds to \p Decimals places, at least one, and drops the trailing zeros.
static std::string formatFixed(double Value, int Decimals) {
  std::string Text;
  raw_string_ostream(Text) << format("%.*f", Decimals, Value);
  return StringRef(Text).rtrim('0').rtrim('.').str();
}

std::string heapprof::formatNumber(double Value) {
  if (Value >= 0x1p127)
    return formatFixed(Value, 1);
  if (Value >= 100 || Value == 0)
    return formatCount(static_cast<UInt128>(std::round(Value)));
  return formatFixed(Value,
                     2 - static_cast<int>(std::floor(std::log10(Value))));
}

std::string heapprof::formatPercent(double Percent) {
  if (Percent > 0 && Percent < 0.1)
    return "<0.1%";
  if (Percent > 99.9 && Percent < 100)
    return ">99.9%";
  if (Percent < 10 || (Percent > 99 && Percent < 100))
    return formatFixed(Percent, 1) + "%";
  return formatNumber(std::round(Percent)) + "%";
}

namespace {
struct Unit {
  const char *Name;
  /// How many of the previous unit this is.
  double Factor;
};
} // namespace

static std::string formatInLargestUnit(UInt128 Amount, ArrayRef<Unit> Units) {
  auto Value = static_cast<double>(Amount);
  while (Units.size() > 1 && Value >= Units[1].Factor) {
    Units = Units.drop_front();
    Value /= Units.front().Factor;
  }
  return formatNumber(Value) + " " + Units.front().Name;
}

std::string heapprof::formatBytes(UInt128 Bytes) {
  return formatInLargestUnit(Bytes, {{"B", 1},
                                     {"KiB", 1024},
                                     {"MiB", 1024},
                                     {"GiB", 1024},
                                     {"TiB", 1024},
                                     {"PiB", 1024}});
}

std::string heapprof::formatDuration(UInt128 Nanoseconds) {
  return formatInLargestUnit(Nanoseconds, {{"ns", 1},
                                           {"us", 1000},
                                           {"ms", 1000},
                                           {"s", 1000},
                                           {"min", 60},
                                           {"h", 60}});
}

std::string heapprof::countOf(UInt128 Count, StringRef Noun) {
  return (formatCount(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string heapprof::formatShare(long double Part, long double Whole) {
  return formatPercent(Whole == 0 ? 0
                                  : static_cast<double>(100 * (Part / Whole)));
}

std::string heapprof::formatByteRange(uint64_t Min, uint64_t Max) {
  return formatBytes(Min) + (Min == Max ? "" : " to " + formatBytes(Max));
}

long double heapprof::marginOfError(long double Variance) {
  return 1.96 * std::sqrt(Variance);
}

std::string heapprof::formatMargin(long double Estimate, long double Variance) {
  if (Variance == 0 || Estimate == 0)
    return "";
  const long double Percent = 100 * marginOfError(Variance) / Estimate;
  return " +/-" + formatCount(static_cast<UInt128>(std::ceil(Percent))) + "%";
}
