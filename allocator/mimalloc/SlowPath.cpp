//===- SlowPath.cpp - What the fast path leaves undone --------------------===//

#include "allocator/mimalloc/SlowPath.h"

#include "allocator/Host.h"
#include "allocator/Options.h"
#include "allocator/Statistics.h"

#include <cstring>
#include <sys/mman.h>

namespace heapprof::alloc::mi {

/// Clears a huge block without making it resident, as mimalloc would.
static void zeroLazily(void *Block, size_t Size) {
  const uintptr_t Begin = alignUp(addressOf(Block), PageSize);
  const uintptr_t End = alignDown(addressOf(Block) + Size, PageSize);
  if (madvise(pointerTo(Begin), End - Begin, MADV_DONTNEED) != 0) {
    std::memset(Block, 0, Size);
    return;
  }
  std::memset(Block, 0, Begin - addressOf(Block));
  std::memset(pointerTo(End), 0, addressOf(Block) + Size - End);
}

/// Such a block shares no page with another, so it needs no arena.
static void *allocateHuge(Placement Hint, const Request &Wanted) {
  void *Block =
      Request{Wanted.Size, Wanted.Alignment}.tryIn(mi_heap_get_backing());
  if (Block && Wanted.Zeroed)
    zeroLazily(Block, Wanted.Size);
  if (Block && Hint.heat() == Heat::Hot && mode() != Mode::Off)
    madvise(pointerTo(alignDown(addressOf(Block), PageSize)), Wanted.Size,
            MADV_HUGEPAGE);
  return Block;
}

static void *place(Placement Hint, const Request &Wanted) {
  const ErrnoKeeper Keeper;
  if (Wanted.Size > PTRDIFF_MAX || Wanted.Alignment > PTRDIFF_MAX)
    return nullptr;
  Thread *Self = Thread::get();
  // mi_heap_get_backing crashes if mimalloc has no memory to start the thread.
  if (!Self) {
    void *Probe = mi_malloc(1);
    if (!Probe)
      return nullptr;
    mi_free(Probe);
  }

  void *Block;
  if (Wanted.Size + Wanted.padding() > MaxPagedBlock)
    Block = allocateHuge(Hint, Wanted);
  else if (Self)
    Block = Self->allocate(Hint, Wanted);
  else
    Block = Wanted.tryIn(mi_heap_get_backing());
  if (Block && tagOf(Block) == UnknownTag)
    noteNewSegment(Block);
  return Block;
}

void *allocateSlowly(Placement Hint, size_t Size, size_t Alignment,
                     bool Zeroed) {
  if (host::isInCharge())
    return host::allocate(Size, Alignment, Zeroed);
  void *Block = place(Hint, {Size, Alignment, Zeroed});
  if (!Block)
    return outOfMemory();
  if (mode() == Mode::Stats)
    countAllocation(Hint, Size);
  return Block;
}

void *finishSlowly(void *Block, Placement Hint, size_t Size, bool Zeroed) {
  if (!Block)
    return allocateSlowly(Hint, Size, MinAlignment, Zeroed);
  const ErrnoKeeper Keeper;
  noteNewSegment(Block);
  return Block;
}

bool belongsToHost(const void *Block) { return !mi_is_in_heap_region(Block); }

void deallocateSlowly(void *Block) {
  const ErrnoKeeper Keeper;
  const Tag Where = tagOf(Block);
  if (Where == UnknownTag) {
    belongsToHost(Block) ? host::deallocate(Block) : mi_free(Block);
    return;
  }

  const size_t Size =
      addressOf(Block) % SliceSize == 0 ? mi_usable_size(Block) : 0;
  // The mapping is about to go, and anyone may get its addresses.
  if (Size > MaxPagedBlock)
    setTag(Block, UnknownTag);
  mi_free(Block);
  if (Thread *Self = Thread::getIfStarted())
    Self->noteFree(Where, Size);
}

void trimThread() {
  const ErrnoKeeper Keeper;
  if (Thread *Self = Thread::getIfStarted()) {
    Self->trim();
    mi_collect(/*force=*/false);
    releaseUnownedMemory();
  }
}

} // namespace heapprof::alloc::mi
