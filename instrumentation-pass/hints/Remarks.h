//===- Remarks.h - Says what was hinted, and why ----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "profile/model/Plan.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace heapprof::hints {

class SiteMatcher;

/// Emits one remark for each call in the source that allocates or that decides
/// a hint, if remarks are wanted.
void emitRemarks(llvm::Module &M, llvm::ArrayRef<Decision> Decisions,
                 const SiteMatcher &Matcher, bool OnlyOperatorNew);

/// Warns if much of what the profile says about \p M does not fit it.
void warnIfStale(llvm::Module &M, llvm::ArrayRef<CallSite> All,
                 const SiteMatcher &Matcher, llvm::StringRef ProfilePath);

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_REMARKS_H
