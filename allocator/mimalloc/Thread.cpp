//===- Thread.cpp - A thread's heaps, from first use to exit --------------===//
//
// mimalloc deletes a thread's heaps from the destructor of a pthread key. Other
// destructors may run between that one and ours, and must not allocate from a
// deleted heap. So we clear mimalloc's key, and set it again in our destructor.
//
//===----------------------------------------------------------------------===//

#include "allocator/mimalloc/Thread.h"

#include "allocator/Modules.h"
#include "allocator/Options.h"
#include "allocator/mimalloc/ClassHeaps.h"
#include "allocator/mimalloc/FreeLists.h"

#include <climits>
#include <new>
#include <pthread.h>
#include <utility>

namespace heapprof::alloc::mi {

static constinit Budget NoBudget;
constinit thread_local Budget *FastBudget = &NoBudget;

static constinit thread_local Thread *Current = nullptr;
/// Set from the start of the one attempt, which may itself allocate.
static constinit thread_local bool HasTriedToStart = false;

static constinit pthread_once_t ProcessOnce = PTHREAD_ONCE_INIT;
static constinit size_t MaxListedSize = 0;
static constinit bool HasKeys = false;
static constinit pthread_key_t MimallocKey = 0;
static constinit pthread_key_t OwnKey = 0;

static void onThreadExit(void *) {
  Thread::retire();
  pthread_setspecific(MimallocKey, mi_heap_get_default());
}

/// mimalloc's key is the one that holds the default heap.
static void findKeys() {
  const mi_heap_t *Default = mi_heap_get_default();
  while (MimallocKey != PTHREAD_KEYS_MAX &&
         pthread_getspecific(MimallocKey) != Default)
    ++MimallocKey;
  HasKeys = MimallocKey != PTHREAD_KEYS_MAX &&
            pthread_key_create(&OwnKey, onThreadExit) == 0;
}

static void startProcess() {
  findKeys();
  MaxListedSize = maxListedSize();
}

Thread *Thread::get() {
  if (HasTriedToStart || mode() == Mode::Unknown)
    return Current;
  HasTriedToStart = true;

  void *Storage = mi_malloc(sizeof(Thread));
  if (!Storage)
    return nullptr;
  pthread_once(&ProcessOnce, startProcess);
  if (!HasKeys || pthread_setspecific(OwnKey, Storage) != 0) {
    mi_free(Storage);
    return nullptr;
  }
  pthread_setspecific(MimallocKey, nullptr);
  Current = new (Storage) Thread;
  Current->Own.MaxListedSize = MaxListedSize;
  if (mode() != Mode::Stats)
    FastBudget = &Current->Own;
  return Current;
}

Thread *Thread::getIfStarted() { return Current; }

void Thread::retire() {
  Thread *Self = std::exchange(Current, nullptr);
  if (!Self)
    return;
  FastBudget = &NoBudget;
  for (ClassHeaps *Heaps : Self->Classes) {
    if (Heaps)
      Heaps->abandon();
    mi_free(Heaps);
  }
  mi_free(Self);
}

ClassHeaps *Thread::heapsOf(unsigned Class) {
  if (!Classes[Class])
    if (void *Storage = mi_malloc(sizeof(ClassHeaps)))
      Classes[Class] = new (Storage) ClassHeaps(Class);
  return Classes[Class];
}

void *Request::tryIn(mi_heap_t *Heap) const {
  const size_t Padded = std::max(Size, MinAlignment);
  // mi_heap_malloc_aligned misaligns some small blocks in mimalloc 2.0.9.
  if (Alignment > MinAlignment)
    return mi_heap_malloc_aligned_at(Heap, Padded, Alignment, /*offset=*/0);
  return Zeroed ? mi_heap_zalloc(Heap, Padded) : mi_heap_malloc(Heap, Padded);
}

void *Thread::allocate(Placement Hint, const Request &Wanted) {
  if (uint32_t &Bytes = Own.Bytes[Hint.bits()]; Wanted.Size < Bytes) {
    Bytes -= Wanted.Size;
    if (void *Block = Wanted.tryIn(Own.Heaps[Hint.bits()]))
      return Block;
  }
  return allocateOnNewBudget(Hint, Wanted);
}

/// A class that went quiet during a pause takes no census of its own accord.
void Thread::releaseOverdue(unsigned BusyClass) {
  for (unsigned Class = 1; Class != NumClasses; ++Class) {
    ClassHeaps *Heaps = Classes[Class];
    if (Class == BusyClass || !Heaps || !Heaps->isOverdue())
      continue;
    uint32_t &Frees = Own.Frees[tagOfClass(Class)];
    Heaps->noteFrees(Heaps->freeBudget() - Frees);
    Frees = Heaps->freeBudget();
  }
}

void *Thread::allocateOnNewBudget(Placement Hint, const Request &Wanted) {
  releaseOverdue(classOf(Hint));
  uint32_t &Bytes = Own.Bytes[Hint.bits()];
  mi_heap_t *&Heap = Own.Heaps[Hint.bits()];
  const unsigned Class = mode() == Mode::Off ? 0 : classOf(Hint);
  if (Class == 0) {
    Heap = mi_heap_get_backing();
    Bytes = MaxPagedBlock;
    return Wanted.tryIn(Heap);
  }

  ClassHeaps *Heaps = heapsOf(Class);
  const bool IsFirstUse = !Heap;
  void *Block = nullptr;
  if (Heaps)
    do {
      Heap = Heaps->heapFor(Hint.group());
      Block = Heap ? Wanted.tryIn(Heap) : nullptr;
    } while (!Block && Heaps->markFull(Hint.group()));
  if (!Block) {
    Bytes = 0;
    return Wanted.tryIn(mi_heap_get_backing());
  }

  const size_t Spent = IsFirstUse ? 0 : Heaps->byteBudget();
  uint32_t &Frees = Own.Frees[tagOfClass(Class)];
  if (Heaps->noteAllocated(Spent + Wanted.Size, Heaps->freeBudget() - Frees))
    Frees = Heaps->freeBudget();
  Bytes = Heaps->byteBudget();
  return Block;
}

void Thread::noteFree(Tag Where, size_t LargeSize) {
  uint32_t &Frees = Own.Frees[Where];
  if (classOfTag(Where) == 0) {
    Frees = UINT32_MAX;
    return;
  }
  ClassHeaps *Heaps = heapsOf(classOfTag(Where));
  if (!Heaps)
    return;
  const size_t Done = Heaps->freeBudget() - Frees + size_t{1};
  if (Frees == 0) {
    Heaps->noteFrees(Done);
  } else if (LargeSize == 0 || !Heaps->noteLargeFree(LargeSize, Done)) {
    --Frees;
    return;
  }
  Frees = Heaps->freeBudget();
}

void Thread::trim() {
  for (ClassHeaps *Heaps : Classes)
    if (Heaps)
      Heaps->trim();
}

/// A program that uses mimalloc itself may have a thread's heaps deleted early.
// NOLINTNEXTLINE(*-identifier-naming)
EXPORT void mi_thread_done() noexcept {
  Thread::retire();
  void *Next = nullptr;
  visitModules([&](const Module &Library) {
    Next = Library.isThisLibrary() ? nullptr : Library.find("mi_thread_done");
    return Next != nullptr;
  });
  reinterpret_cast<void (*)()>(Next)();
}

} // namespace heapprof::alloc::mi
