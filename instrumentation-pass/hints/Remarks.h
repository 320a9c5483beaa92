//===- Remarks.h - Says what was hinted, and why ----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace heapprof::hints {

class Plan;
class SiteMatcher;

/// Emits one remark for each call in the source that allocates or that decides
/// a hint, if remarks are wanted.
void emitRemarks(llvm::Module &M, const Plan &ThePlan,
                 const SiteMatcher &Matcher, bool OnlyOperatorNew);

/// Warns if much of what the profile says about \p M does not fit it.
void warnIfStale(llvm::Module &M, const Plan &ThePlan,
                 const SiteMatcher &Matcher, llvm::StringRef ProfilePath);

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H
