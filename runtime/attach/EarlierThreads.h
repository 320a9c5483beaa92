//===- EarlierThreads.h - Threads from before an attach ---------*- C++ -*-===//
//
// The runtime did not see them start, so it asks the kernel for their names and
// stacks. A walk of a stack whose bounds are unknown takes system calls.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ATTACH_EARLIERTHREADS_H
#define HEAPPROF_RUNTIME_ATTACH_EARLIERTHREADS_H

namespace heapprof::rt {

/// To be called at each attach.
void learnOfEarlierThreads();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_ATTACH_EARLIERTHREADS_H
