//===- Policies.h - The ways to count accesses ------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_POLICIES_H
#define HEAPPROF_RUNTIME_COUNTING_POLICIES_H

namespace heapprof::rt {

// Each of these starts the tracker with its policy. They need no thread-local
// storage and no libc. Exactly one is called, except by startLateCounting.

/// For `record`.
void startWithoutCounting();
/// For -fheap-profile.
void startGranuleCounting();
/// For -fheap-profile=detail.
void startByteCounting();

/// For `record`, when it meets an instrumented library: changes to a policy
/// that can count that too. The world must be stopped. Returns null, or else
/// why the library cannot be counted.
const char *startLateCounting(bool Detail);
/// Takes the address space that this will need, before the program can.
void reserveForLateCounting();

/// Calls the one that the program was linked for.
void startTracker();
/// Whether that was -fheap-profile=sampled, which builds on granule counting.
bool isLinkedForSampling();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_POLICIES_H
