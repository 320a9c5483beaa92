//===- Threads.cpp - Gives each thread a heap -----------------------------===//

#include "allocator/Threads.h"

#include <pthread.h>
#include <sys/mman.h>

namespace heapprof::alloc {

namespace {
struct ListedHeap : Heap {
  std::atomic<bool> IsTaken = false;
  ListedHeap *Older = nullptr;
};
} // namespace

constinit Pool ThePool;
static constinit Heap NoHeap;
constinit thread_local Heap *OwnHeap = &NoHeap;

static constinit std::atomic<ListedHeap *> Newest;
static constinit pthread_key_t ExitKey;
static constinit bool HasExitKey = false;
/// The thread is ending, or could not get a heap.
static constinit thread_local bool PlacesNothing = false;

/// `fork` takes none of our locks, as their holders may be waiting for locks
/// that it has. If the child finds one locked, it leaves the slabs as they are.
static constinit bool IsFrozen = false;

static void checkLocksAfterFork() {
  IsFrozen |= ThePool.isStuckAfterFork();
  for (ListedHeap *Each = Newest; Each; Each = Each->Older)
    IsFrozen |= Each->isStuckAfterFork();
}

static void onThreadExit(void *Own) {
  auto &Ending = *static_cast<ListedHeap *>(Own);
  PlacesNothing = true;
  OwnHeap = &NoHeap;
  if (!IsFrozen)
    Ending.flush(ThePool);
  Ending.IsTaken.store(false, std::memory_order_release);
}

static ListedHeap *takeHeap() {
  for (ListedHeap *Each = Newest; Each; Each = Each->Older)
    if (!Each->IsTaken.load(std::memory_order_relaxed) &&
        !Each->IsTaken.exchange(true))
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

void watchForks() { pthread_atfork(nullptr, nullptr, checkLocksAfterFork); }

void *allocateInOwnHeap(uint8_t Hint, size_t Size) {
  if (OwnHeap == &NoHeap && !PlacesNothing) [[unlikely]]
    attachThread();
  return PlacesNothing || IsFrozen ? nullptr
                                   : OwnHeap->allocate(ThePool, Hint, Size);
}

void deallocatePlaced(void *Block) {
  if (!IsFrozen)
    Heap::deallocate(ThePool, Block, OwnHeap);
}

void trimSlabs() {
  if (IsFrozen)
    return;
  if (OwnHeap != &NoHeap)
    OwnHeap->flush(ThePool);
  ThePool.trim();
}

} // namespace heapprof::alloc
