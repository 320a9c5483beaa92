//===- Contributions.h - What a context adds to a total ---------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_CONTRIBUTIONS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_CONTRIBUTIONS_H

#include "profile/analysis/View.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace heapprof {

/// Tools that count in floating point are exact up to this number.
constexpr uint64_t MaxExactInDouble = uint64_t{1} << 53;

/// Names a figure that adds up by its field of the totals.
using TotalField = std::optional<UInt128> Totals::*;

/// What \p C adds to a total that was measured. Suppressed leaks count as
/// freed, but permanent blocks do not.
uint64_t contributionOf(const View &V, const Context &C, TotalField Total);

/// Fails if the contributions to \p Total exceed the \p Limit of a \p Format.
llvm::Error checkSum(const View &V, TotalField Total, uint64_t Limit,
                     llvm::StringRef Format);

/// The name of a made-up outermost frame that says what the stack of \p C
/// lacks. Empty if it lacks nothing.
llvm::StringRef stackMarker(const Context &C);

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_CONTRIBUTIONS_H
