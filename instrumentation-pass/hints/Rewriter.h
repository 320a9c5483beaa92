//===- Rewriter.h - Puts a plan into the code -------------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_REWRITER_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_REWRITER_H

#include "instrumentation-pass/hints/HintPasses.h"
#include "profile/model/Plan.h"
#include <optional>

namespace heapprof::hints {

class SiteMatcher;

/// Sets the hint word around marked calls. Given \p HotColdNew, also passes the
/// hint to the `operator new` calls that may have one.
void rewriteCalls(llvm::Module &M, llvm::ArrayRef<CallSite> Sites,
                  llvm::ArrayRef<Decision> Decisions,
                  const SiteMatcher &Matcher,
                  std::optional<HotColdValues> HotColdNew);

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_REWRITER_H
