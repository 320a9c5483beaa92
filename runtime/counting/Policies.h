//===- Policies.h - The ways to count accesses ------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_POLICIES_H
#define HEAPPROF_RUNTIME_COUNTING_POLICIES_H

namespace heapprof::rt {

// Each of these starts the tracker with its policy. Exactly one is called, and
// it needs no thread-local storage and no libc.

/// For `record`.
void startWithoutCounting();
/// For -fheap-profile.
void startGranuleCounting();
/// For -fheap-profile=detail.
void startByteCounting();

/// Calls the one that the program was linked for.
void startTracker();
/// Whether that was -fheap-profile=sampled, which builds on granule counting.
bool isLinkedForSampling();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_POLICIES_H
