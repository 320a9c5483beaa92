//===- DumpThread.h - Dumps that nothing else would trigger -----*- C++ -*-===//
//
// The thread exists only if `dump_interval_ms` or `dump_signal` is set. It
// blocks every signal but that one, which it takes if the program's own threads
// all block it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_DUMPTHREAD_H
#define HEAPPROF_RUNTIME_INTERPOSE_DUMPTHREAD_H

namespace heapprof::rt {

/// Does nothing if this process has the thread already, or needs none.
void startDumpThread();

bool isDumpThread();

/// Has the thread take a dump soon. Returns false if this process has none.
/// Safe in a signal handler.
bool requestDumpFromThread();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_DUMPTHREAD_H
