//===- Startup.cpp - How the runtime starts and ends ----------------------===//
//
// It starts in two steps, both before any constructor.
//
// 1. While the loader relocates the executable, before any instrumented code
//    can run, it maps its tables. From then on it counts and tracks.
// 2. From .preinit_array, when libc may be called, it reads its options and
//    registers its handlers.
//
// Exit handlers run in reverse, and the loader registers the one that runs the
// libraries' destructors later than this. So the last dump comes after them
// all.
//
//===----------------------------------------------------------------------===//

#include "runtime/Options.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/output/Run.h"
#include "runtime/shadow/Shadow.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/tracking/Tracker.h"

#include <pthread.h>

// NOLINTNEXTLINE(*-reserved-identifier,*-identifier-naming)
extern "C" int __cxa_atexit(void (*Handler)(void *), void *Argument, void *Dso);

namespace heapprof::rt {

static void startWithLibc(int, char **, char **Environment) {
  NextFunction::resolveAll();
  TheOptions.read(Environment);
  run::start();
  if (!interposesMalloc())
    say("warning: the executable defines malloc itself, so its allocations "
        "cannot be tracked; link the allocator as a shared library");
  pthread_atfork(run::beforeFork, run::afterForkInParent,
                 run::afterForkInChild);
  // With no DSO handle, unloading the executable's own objects does not run it.
  __cxa_atexit([](void *) { run::dump(nullptr, run::Occasion::Exit); }, nullptr,
               nullptr);
}

using StartFunction = void(int, char **, char **);

/// Being an ifunc's resolver is what makes this run during relocation.
extern "C" [[gnu::used]] StartFunction *heapprofStartTables() {
  if (Stripes::size() == 0) {
    Shadow::start();
    Tracker::start();
    platform::Clock::start();
  }
  return startWithLibc;
}

extern "C" [[gnu::ifunc("heapprofStartTables")]] StartFunction heapprofStart;

[[gnu::section(".preinit_array"),
  gnu::used]] static StartFunction *const StartEntry = heapprofStart;

} // namespace heapprof::rt
