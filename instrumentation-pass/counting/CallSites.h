//===- CallSites.h - One context for each call in the source ----*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H

namespace llvm {
class Function;
} // namespace llvm

namespace heapprof {

/// Forbids merging the calls in \p F that may lead to an allocation. A merged
/// call has one return address and no line, and so would its context.
void keepCallSitesApart(llvm::Function &F);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_CALLSITES_H
