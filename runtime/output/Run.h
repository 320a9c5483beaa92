//===- Run.h - The current run and its dumps --------------------*- C++ -*-===//
//
// These may be called from any thread, and from a signal handler.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_RUN_H
#define HEAPPROF_RUNTIME_OUTPUT_RUN_H

#include <cstdint>

namespace heapprof::rt::run {

/// Begins the process's first run.
void start();

enum class Occasion : uint8_t { Request, Exit };

/// Writes the run so far to \p Path, or to the usual place if that is null.
/// Returns whether it did; if not, it has said why.
bool dump(const char *Path, Occasion Why);

/// Forgets all figures and live objects, and begins a new run.
void reset();

/// Handlers for pthread_atfork. The child begins a run of its own.
void beforeFork();
void afterForkInParent();
void afterForkInChild();

} // namespace heapprof::rt::run

#endif // HEAPPROF_RUNTIME_OUTPUT_RUN_H
