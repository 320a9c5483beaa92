//===- BundledAllocator.h - Tracks an allocator -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BUNDLEDALLOCATOR_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BUNDLEDALLOCATOR_H

namespace llvm {
class Module;
} // namespace llvm

namespace heapprof {

/// Makes each allocation function that \p M defines go through the runtime; see
/// format/Bundled.h. It must come before any of them is inlined.
void redirectBundledAllocator(llvm::Module &M);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_BUNDLEDALLOCATOR_H
