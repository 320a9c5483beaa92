//===- Threads.h - Thread creation ------------------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_THREADS_H
#define HEAPPROF_RUNTIME_INTERPOSE_THREADS_H

#include <pthread.h>

namespace heapprof::rt {

/// pthread_create, for a thread that never runs the program's code.
int createOwnThread(pthread_t &Handle, void *(*Function)(void *));

/// The kernel has given a thread this name.
void noteThreadName(pthread_t Handle, const char *Name);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_THREADS_H
