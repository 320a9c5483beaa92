//===- Threads.cpp - Gives each thread a heap -----------------------------===//

#include "allocator/Threads.h"

#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace heapprof::alloc {

namespace {
struct ListedHeap : Heap {
  std::atomic<bool> IsTaken = false;
  ListedHeap *Older = nullptr;
  bool HadOtherOwner = false;
  bool KeepsSlabs = false;
};
} // namespace

/// Where threads come and go, this many heaps keep their current slabs between
/// owners. The next one would only have to take them from the pool again.
constexpr unsigned MaxKeepingSlabs = 8;
static constinit std::atomic<unsigned> NumKeepingSlabs;

static bool tryToTake(ListedHeap &Which) {
  if (Which.IsTaken.load(std::memory_order_relaxed) ||
      Which.IsTaken.exchange(true))
    return false;
  NumKeepingSlabs -= std::exchange(Which.KeepsSlabs, false);
  return true;
}

constinit Pool ThePool;
static constinit Heap NoHeap;
constinit thread_local Heap *OwnHeap = &NoHeap;

static constinit std::atomic<ListedHeap *> Newest;
static constinit pthread_key_t ExitKey;
static constinit bool HasExitKey = false;
/// The thread is ending, or could not get a heap.
static constinit thread_local bool PlacesNothing = false;

// `fork` takes none of our locks, as their holders may be waiting for locks
// that it has. The child looks for those that were left locked instead.

/// The pool was one of them, so all slabs stay as they are.
static constinit bool IsFrozen = false;
/// The process's ID while the calling thread is within `fork`, or else 0.
static constinit thread_local pid_t ForkingProcess = 0;

static void endFork() {
  const pid_t Parent = std::exchange(ForkingProcess, 0);
  if (Parent == 0 || Parent == getpid())
    return;
  IsFrozen |= ThePool.isStuckAfterFork();
  for (ListedHeap *Each = Newest; Each; Each = Each->Older)
    if (Each->abandonIfStuck()) {
      Each->IsTaken = true;
      if (OwnHeap == Each)
        OwnHeap = &NoHeap;
    }
}

/// Another library's fork handler may get here before ours has run.
static bool mayUseLocks() {
  if (ForkingProcess != 0 && ForkingProcess != getpid()) [[unlikely]]
    endFork();
  return !IsFrozen;
}

static void onThreadExit(void *Own) {
  auto &Ending = *static_cast<ListedHeap *>(Own);
  PlacesNothing = true;
  if (std::exchange(OwnHeap, &NoHeap) != &Ending || IsFrozen)
    return;
  Ending.KeepsSlabs = std::exchange(Ending.HadOtherOwner, true) &&
                      NumKeepingSlabs < MaxKeepingSlabs;
  if (Ending.KeepsSlabs)
    ++NumKeepingSlabs;
  else
    Ending.flush(ThePool);
  Ending.IsTaken.store(false, std::memory_order_release);
}

static ListedHeap *takeHeap() {
  for (ListedHeap *Each = Newest; Each; Each = Each->Older)
    if (tryToTake(*Each))
      return Each;

  void *Zeros = mmap(nullptr, sizeof(ListedHeap), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Zeros == MAP_FAILED)
    return nullptr;
  madvise(Zeros, sizeof(ListedHeap), MADV_NOHUGEPAGE);
  auto *New = static_cast<ListedHeap *>(Zeros);
  New->IsTaken = true;
  New->Older = Newest;
  while (!Newest.compare_exchange_weak(New->Older, New)) {
  }
  return New;
}

static void attachThread() {
  const ErrnoKeeper Keeper;
  // libc may allocate within these calls.
  PlacesNothing = true;
  static constinit pthread_once_t Once = PTHREAD_ONCE_INIT;
  pthread_once(&Once, [] {
    HasExitKey = pthread_key_create(&ExitKey, onThreadExit) == 0;
  });
  ListedHeap *Own = HasExitKey ? takeHeap() : nullptr;
  if (!Own)
    return;
  pthread_setspecific(ExitKey, Own);
  OwnHeap = Own;
  PlacesNothing = false;
}

void watchForks() {
  pthread_atfork([] { ForkingProcess = getpid(); }, endFork, endFork);
}

void *allocateInOwnHeap(uint8_t Hint, size_t Size) {
  if (!mayUseLocks())
    return nullptr;
  if (OwnHeap == &NoHeap && !PlacesNothing) [[unlikely]]
    attachThread();
  return PlacesNothing ? nullptr : OwnHeap->allocate(ThePool, Hint, Size);
}

void deallocatePlaced(void *Block) {
  if (mayUseLocks())
    Heap::deallocate(ThePool, Block, OwnHeap);
}

void trimSlabs() {
  if (!mayUseLocks())
    return;
  if (OwnHeap != &NoHeap)
    OwnHeap->flush(ThePool);
  for (ListedHeap *Each = Newest; Each; Each = Each->Older)
    if (tryToTake(*Each)) {
      Each->flush(ThePool);
      Each->IsTaken.store(false, std::memory_order_release);
    }
  ThePool.trim();
}

} // namespace heapprof::alloc
