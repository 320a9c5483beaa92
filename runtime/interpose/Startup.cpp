//===- Startup.cpp - How the runtime starts and ends ----------------------===//
//
// It starts in two steps, both before any constructor.
//
// 1. While the loader relocates the executable, before any instrumented code
//    can run, it maps its tables. From then on it counts and tracks.
// 2. From .preinit_array, when libc may be called, it reads its options and
//    registers its handlers.
//
// The preloaded library takes both steps in a constructor that the loader runs
// before all others.
//
// Exit handlers run in reverse, and the loader registers the one that runs the
// libraries' destructors later than this. So the last dump comes after them
// all.
//
//===----------------------------------------------------------------------===//

#include "runtime/counting/Bursts.h"
#include "runtime/counting/Policies.h"
#include "runtime/interpose/Adoption.h"
#include "runtime/interpose/Bindings.h"
#include "runtime/interpose/Bundled.h"
#include "runtime/interpose/DumpThread.h"
#include "runtime/interpose/InLibcScope.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/interpose/Signals.h"
#include "runtime/os/Modules.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/Run.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Options.h"
#include "runtime/tracking/Tracker.h"

#include <pthread.h>

// NOLINTBEGIN(*-identifier-naming)
extern "C" int __cxa_atexit(void (*Handler)(void *), void *Argument, void *Dso);
extern "C" int __cxa_at_quick_exit(void (*Handler)(void *), void *Dso);
// NOLINTEND(*-identifier-naming)

// Each sanitizer that replaces malloc has this.
extern "C" [[gnu::weak, gnu::visibility("default")]] int
sanitizerOwns(const void *) asm("__sanitizer_get_ownership");

namespace heapprof::rt {

#ifdef HEAPPROF_STATIC
/// Here libc has registered the executable's destructors already. The one with
/// the lowest priority is the last to run.
[[gnu::section(".fini_array.0"),
  gnu::used]] static void (*const DumpLast)() = run::dumpAtExit;
#endif

/// DetailApi.cpp replaces this. Testing for a weak reference instead would not
/// do, as gold gives it an address in a PIE even if it is undefined.
[[gnu::weak]] void startTracker() {
  if constexpr (IsPreloaded)
    startWithoutCounting();
  else
    startGranuleCounting();
}

/// LinkedForSampling.cpp replaces this.
[[gnu::weak]] bool isLinkedForSampling() { return false; }

static void startTables() {
  startTracker();
  if (HasBundledAllocator)
    TheTracker.allowDenseObjects();
  os::Clock::start();
}

static void warnOfRawExit() {
  const auto Executable = os::LoadedModule::executable();
  if (!Executable || !Executable->hasGoRuntime())
    return;
  Caveats::warn(
      "unseen_exit", "a Go program exits by a raw system call, so ",
      TheOptions.DumpIntervalMs != 0
          ? "its profile ends at the last periodic dump"
          : "it writes no profile at its end; set "
            "HEAPPROF_OPTIONS=dump_interval_ms=1000 for periodic ones");
}

static void startSampling() {
  if (ThePolicy->needsEveryObject()) {
    if (isLinkedForSampling())
      say("warning: nothing is sampled, as some code was built with "
          "-fheap-profile=detail, which tracks every object");
    else if (TheOptions.SampleBytes != 0)
      say("warning: HEAPPROF_OPTIONS: ignoring sample_bytes, as detail mode "
          "tracks every object");
    return;
  }
  if (!isLinkedForSampling() && TheOptions.SampleBytes == 0 &&
      TheOptions.Enabled)
    return;
  TheTracker.startSampling(TheOptions.Enabled ? TheOptions.SampleBytes
                                              : Sampler::Never);
#ifndef HEAPPROF_PRELOAD
  if (isLinkedForSampling())
    Bursts::start(TheOptions.SampleAccesses);
#endif
}

static void startWithLibc(int, char **, char **Environment) {
  if (&sanitizerOwns != nullptr)
    die("a sanitizer's runtime is loaded, and both replace malloc; build the "
        "program and its libraries without -fsanitize, and preload none");
  NextFunction::resolveAll();
  InLibcScope::start();
  Thread::enable();
  // This attaches the main thread, and keeps libc's allocations out of the
  // profile.
  const ThreadScope Untracked;
  os::rememberStandardError();
  if (isLinkedForSampling())
    TheOptions.SampleBytes = {Options::SampleBytesOfSampledMode};
  TheOptions.read(Environment);
  startSampling();
  run::start();
  if (!allocatorIsGlibc())
    TheTracker.allowDenseObjects();
#ifndef HEAPPROF_STATIC
  bindStandIns();
  Caveats::BeforeDump = warnOfLateModules;
#endif
  TheTracker.allowDeferredInserts();
  warnOfRawExit();
  pthread_atfork(nullptr, nullptr, run::afterForkInChild);
#ifndef HEAPPROF_STATIC
  // With no DSO handle, unloading the executable's own objects does not run it.
  __cxa_atexit([](void *) { run::dumpAtExit(); }, nullptr, nullptr);
#endif
  if (HasBundledAllocator)
    __cxa_atexit([](void *) { endAbandonedCall(); }, nullptr, nullptr);
  __cxa_at_quick_exit([](void *) { run::dump(run::Occasion::End); }, nullptr);
  // The dump signal must not kill a program whose profiling is off.
  if (TheOptions.Enabled || TheOptions.DumpSignal != 0)
    startSignals();
  if (TheOptions.Enabled)
    startDumpThread();
}

using StartFunction = void(int, char **, char **);

#ifdef HEAPPROF_PRELOAD

/// An executable that an earlier release instrumented has this, and no note.
extern "C" [[gnu::weak, gnu::visibility("default")]] void
olderOwnRuntime() asm("__heapprof_runtime_carry_v1");

static void startPreloaded(int Count, char **Arguments, char **Environment) {
  if (const auto Executable = os::LoadedModule::executable();
      (Executable && Executable->instrumentationVersion() != 0) ||
      &olderOwnRuntime != nullptr) {
    disableLibraries();
    return;
  }
  if (&sanitizerOwns != nullptr) {
    os::rememberStandardError();
    say("warning: a sanitizer replaces malloc in this program, so it is not "
        "profiled");
    disableLibraries();
    return;
  }
  startTables();
  adoptLibraries();
  startWithLibc(Count, Arguments, Environment);
  if (TheOptions.ReserveCounters)
    reserveForLateCounting();
}

[[gnu::section(".init_array"),
  gnu::used]] static StartFunction *const StartEntry = startPreloaded;

#else

LIST_ENTRY_POINT(__heapprof_runtime_arm_v2);
LIST_ENTRY_POINT(__heapprof_runtime_arm_atomic_v2);
LIST_ENTRY_POINT(__heapprof_runtime_add_v2);

/// Being an ifunc's resolver is what makes this run during relocation.
extern "C" [[gnu::used]] StartFunction *heapprofStartTables() {
  if (!ThePolicy) {
    startTables();
#ifndef HEAPPROF_STATIC
    // A static libc allocates before it can say which module an address is in.
    Thread::enable();
#endif
  }
  return startWithLibc;
}

extern "C" [[gnu::ifunc("heapprofStartTables")]] StartFunction heapprofStart;

[[gnu::section(".preinit_array"),
  gnu::used]] static StartFunction *const StartEntry = heapprofStart;

#endif

} // namespace heapprof::rt
