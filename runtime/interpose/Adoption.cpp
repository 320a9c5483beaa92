//===- Adoption.cpp - Counts libraries under `record` ---------------------===//

#include "runtime/interpose/Adoption.h"

#include "format/Library.h"
#include "format/Sampling.h"
#include "runtime/counting/Policies.h"
#include "runtime/interpose/LibraryCalls.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/CountedLibraries.h"
#include "runtime/output/Run.h"
#include "runtime/shadow/Stripes.h"
#include "runtime/support/Options.h"

#include <sys/mman.h>

namespace heapprof::rt {

using library::Link;

#pragma GCC visibility push(hidden)
library::Function arm asm(HEAPPROF_ARM_FUNCTION);
library::Function armAtomic asm(HEAPPROF_ARM_ATOMIC_FUNCTION);
library::Function add asm(HEAPPROF_ADD_FUNCTION);
library::Function sample asm(HEAPPROF_SAMPLE_FUNCTION);
library::Function update asm(HEAPPROF_UPDATE_FUNCTION);
library::Function countRead asm(HEAPPROF_READ_FUNCTION);
library::Function countWrite asm(HEAPPROF_WRITE_FUNCTION);
library::Function countLanes asm(HEAPPROF_LANES_FUNCTION);
library::Function announceType asm(HEAPPROF_TYPE_FUNCTION);
#pragma GCC visibility pop

/// Whether the program has asked for all of its future mappings to be filled.
static std::atomic<bool> FillsNewMappings;

/// Without MCL_ONFAULT, the kernel would try to fill the whole shadow.
INTERCEPTOR(int, mlockall, int Flags) {
  if (Flags != 0 && (hasShadow() || TheOptions.ReserveCounters))
    Flags |= MCL_ONFAULT;
  const int Result = NEXT(mlockall)(Flags);
  if (Result == 0)
    FillsNewMappings = (Flags & (MCL_FUTURE | MCL_ONFAULT)) == MCL_FUTURE;
  return Result;
}

INTERCEPTOR(int, munlockall) {
  FillsNewMappings = false;
  return NEXT(munlockall)();
}

static void whenLoaded(Link &Library) {
  const ThreadScope Untracked;
  const auto Module = os::LoadedModule::containing(&Library);
  if (!Module || !countLibcCallsOf(*Module))
    Caveats::warn("uncounted_library",
                  "the system forbids changing the loader's tables, so the "
                  "accesses that libc makes for ",
                  Library.Name, " are not counted");
}

/// The world is stopped.
static void tryToCount(void *Argument) {
  Link &Library = *static_cast<Link *>(Argument);
  if (const char *Obstacle = startLateCounting(Library.HasDetail)) {
    CountedLibraries::addUncounted(Library.Name, Obstacle);
    return;
  }
  CountedLibraries::add(Library.Name);
  *Library.Entries = {arm,       armAtomic,  add,        sample,      update,
                      countRead, countWrite, countLanes, announceType};
  Library.WhenLoaded = whenLoaded;
}

static void adoptNow(Link &Library) {
  const bool HadShadow = hasShadow();
  if (TheOptions.Enabled) {
    if (FillsNewMappings.exchange(false))
      NEXT(mlockall)(MCL_FUTURE | MCL_ONFAULT);
    run::whileStopped(tryToCount, &Library);
  }
  if (!Library.WhenLoaded)
    Library.Disable();
  else if (!HadShadow && Thread::isEnabled() && !allocatorIsGlibc())
    Caveats::warn("dense_blocks", "small blocks from before ", Library.Name,
                  " was loaded may share their access counts with a neighbour, "
                  "as the allocator is not glibc's");
}

/// What to do with a library. It is null until the runtime starts.
static void (*Treatment)(Link &);
static Link *Waiting;

/// The loader may not have relocated the runtime yet.
extern "C" [[gnu::visibility("default")]] void
adoptLibrary(Link &Library) asm(HEAPPROF_ADOPT_FUNCTION);
void adoptLibrary(Link &Library) {
  if (Treatment) {
    Treatment(Library);
    return;
  }
  Library.Next = std::exchange(Waiting, &Library);
  // The runtime starts late if another library has also asked to be the first.
  Library.WhenLoaded = [](Link &Early) {
    std::exchange(Early.Disable, nullptr)();
  };
}

static void treatLibraries(void (*How)(Link &)) {
  Treatment = How;
  for (; Waiting; Waiting = Waiting->Next) {
    Waiting->WhenLoaded = nullptr;
    if (Waiting->Disable)
      How(*Waiting);
    else
      CountedLibraries::addUncounted(Waiting->Name,
                                     "it started before the profiler");
  }
}

void adoptLibraries() {
  if (os::isSingleThreaded())
    TheStripes.plan();
  treatLibraries(adoptNow);
}

void disableLibraries() {
  treatLibraries([](Link &Library) { Library.Disable(); });
}

} // namespace heapprof::rt
