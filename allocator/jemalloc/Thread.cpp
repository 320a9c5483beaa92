//===- Thread.cpp - A thread's caches, from first use to exit -------------===//

#include "allocator/jemalloc/Thread.h"

#include "allocator/Options.h"
#include "allocator/jemalloc/Arenas.h"
#include "allocator/jemalloc/Library.h"

#include <pthread.h>

namespace heapprof::alloc::je {

constinit thread_local SlotState SlotStates[NumSlots] = {};
constinit thread_local const uint64_t *FreedBytes = nullptr;

static constinit thread_local bool IsExiting = false;
static constinit thread_local bool IsForking = false;
static constinit thread_local bool HasOwnArena = false;

/// Bounds a balance that cannot be reported yet.
constexpr ptrdiff_t MaxBacklog = INT32_MAX / 2;
constexpr unsigned UsesThatEarnCache = 32;
/// Half of jemalloc's supply. The rest is the program's.
constexpr unsigned MaxCaches = 2048;
static constinit std::atomic<unsigned> NumCaches = 0;

static constinit pthread_once_t ExitKeyOnce = PTHREAD_ONCE_INIT;
static constinit pthread_key_t ExitKey = 0;
static constinit bool HasExitKey = false;

static bool watchExit() {
  pthread_once(&ExitKeyOnce, [] {
    HasExitKey = pthread_key_create(&ExitKey, [](void *) {
                   IsExiting = true;
                   thread::flush();
                 }) == 0;
  });
  return HasExitKey && pthread_setspecific(ExitKey, SlotStates) == 0;
}

/// jemalloc corrupts its list of caches if a child destroys an inherited one,
/// so the forking thread brings none. Being registered after jemalloc's
/// handlers, ours runs before they take its locks.
[[gnu::constructor]] static void watchForks() {
  const auto Prepare = [] {
    IsForking = true;
    thread::flush();
  };
  const auto Resume = [] { IsForking = false; };
  pthread_atfork(Prepare, Resume, Resume);
}

static void createCache(SlotState &Own) {
  if (unsigned Index = 0;
      ++NumCaches <= MaxCaches && readControl("tcache.create", Index))
    Own.Cache = Index + 1;
  else
    --NumCaches;
}

/// tcache.flush would not do: jemalloc aborts if it cannot rebuild the cache.
static void destroyCache(SlotState &Own) {
  Own.FastFlags = Own.UsesWithoutCache = 0;
  if (const unsigned Cache = std::exchange(Own.Cache, 0)) {
    writeControl("tcache.destroy", Cache - 1);
    --NumCaches;
  }
}

static int flagsOf(const SlotState &Own, unsigned Arena) {
  return MALLOCX_ARENA(Arena) |
         (Own.Cache ? MALLOCX_TCACHE(Own.Cache - 1) : MALLOCX_TCACHE_NONE);
}

int thread::flagsFor(Slot Where) {
  const ControlScope Scope;
  if (Where == 0 || HasOwnArena || Scope.isNested())
    return 0;
  const std::optional<unsigned> Arena = arenaFor(Where);
  if (!Arena)
    return 0;

  SlotState &Own = SlotStates[Where];
  if (!Own.Cache && !IsExiting && !IsForking && !isBulky(Where) &&
      ++Own.UsesWithoutCache == UsesThatEarnCache) {
    Own.UsesWithoutCache = 0;
    if (watchExit()) {
      createCache(Own);
      if (mode() != Mode::Stats &&
          readControl("thread.deallocatedp", FreedBytes))
        Own.FastFlags = flagsOf(Own, *Arena);
    }
  }
  return flagsOf(Own, *Arena);
}

static void settle(Slot Where, ptrdiff_t Bytes) {
  const ErrnoKeeper Keeper;
  SlotState &Own = SlotStates[Where];
  const ptrdiff_t Change = Bytes + std::exchange(Own.Balance, 0);
  noteChange(Where, Change);
  // A slot that is growing again is about to need its empty pages.
  if (Change <= 0 && bytesUntilRelease(Where) < 0) {
    destroyCache(Own);
    release(Where);
  }
  Own.Floor = -static_cast<int32_t>(std::clamp<ptrdiff_t>(
      bytesUntilRelease(Where), 0, SlotState::MaxBalance));
}

void thread::account(Slot Where, ptrdiff_t Bytes) {
  const ControlScope Scope;
  if (Where == 0)
    return;
  SlotState &Own = SlotStates[Where];
  const ptrdiff_t Balance = Own.Balance + Bytes;
  const bool CanWait =
      Own.FastFlags && Own.Floor <= Balance && Balance < SlotState::MaxBalance;
  if (CanWait || Scope.isNested())
    Own.Balance = static_cast<int32_t>(
        std::clamp<ptrdiff_t>(Balance, -MaxBacklog, MaxBacklog));
  else
    settle(Where, Bytes);
}

void thread::flush() {
  const ControlScope Scope;
  for (unsigned Where = 1; Where != NumSlots && !Scope.isNested(); ++Where)
    if (SlotState &Own = SlotStates[Where];
        Own.FastFlags || Own.Cache || Own.Balance) {
      destroyCache(Own);
      settle(Where, 0);
    }
}

void thread::noteBinding() {
  unsigned Bound = 0;
  unsigned NumAutomatic = 0;
  if (!readControl("thread.arena", Bound) ||
      !readControl("opt.narenas", NumAutomatic))
    return;
  HasOwnArena = Bound >= NumAutomatic;
  if (HasOwnArena)
    flush();
}

} // namespace heapprof::alloc::je
