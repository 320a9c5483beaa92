//===- Run.h - The current run and its dumps --------------------*- C++ -*-===//
//
// These may be called from any thread, and from a signal handler.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_RUN_H
#define HEAPPROF_RUNTIME_OUTPUT_RUN_H

#include "format/Live.h"

#include <cstdint>

namespace heapprof::rt::run {

/// Begins the process's first run.
void start();

enum class Occasion : uint8_t {
  Request,  ///< The program or its user asked.
  Signal,   ///< The user asked, and the program has not waited for it.
  Interval, ///< It is time for the next of a series.
  MayExit,  ///< The process may be about to end unseen.
  End,      ///< It is about to end, or to be replaced.
  Exit,     ///< It has run its destructors. Only dumpAtExit gives this.
};

/// Writes the run so far to \p Path, or to the usual place if that is null.
/// Returns whether it did; after a failure it has said why.
///
/// After an End or an Exit, only a Request is heeded. Any other dump could be
/// cut short, and leave a temporary file behind. With `dump_at_exit=0`, the
/// last three occasions succeed without writing.
bool dump(Occasion Why, const char *Path = nullptr);

/// Writes the run so far into new pages, which the caller unmaps. It does not
/// count among the run's dumps. Returns 0 or an errno value, which is EAGAIN
/// during another dump.
int dumpToMemory(live::Dump &Profile);

/// If this is set, it is given such a profile in place of each file.
inline void (*HandOver)(live::Dump) = nullptr;

/// Calls \p Work with signals blocked, and while no dump or reading is taken.
void betweenDumps(void (*Work)());

/// The last exit handler. It also scans for leaks.
void dumpAtExit();

/// The process did not end after all.
void carryOn();

/// Forgets all figures and live objects, and begins a new run.
void reset();

/// Calls \p Work between dumps, with the world stopped.
void whileStopped(void (*Work)(void *), void *Argument);

/// For before a library is unloaded, whose path cannot be found afterwards.
void resolveModulePaths();

/// The handler for pthread_atfork. The child begins a run of its own.
void afterForkInChild();

} // namespace heapprof::rt::run

#endif // HEAPPROF_RUNTIME_OUTPUT_RUN_H
