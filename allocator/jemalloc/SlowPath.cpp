//===- SlowPath.cpp - What the fast path leaves undone --------------------===//

#include "allocator/jemalloc/SlowPath.h"

#include "allocator/Host.h"
#include "allocator/Options.h"
#include "allocator/Statistics.h"
#include "allocator/jemalloc/Arenas.h"
#include "allocator/jemalloc/Extents.h"
#include "allocator/jemalloc/Thread.h"

#include <bit>

namespace heapprof::alloc::je {

constinit std::atomic<Slot> NumPlainSlots = 0;

bool defersToHost() {
  if (host::isInCharge())
    return true;
  jemalloc();
  if (!isPlain(0) && (mode() == Mode::On || mode() == Mode::Off))
    NumPlainSlots = mode() == Mode::On ? 1 : NumSlots;
  return false;
}

// libc frees a few blocks after a thread's last destructor. If jemalloc first
// met the thread then, even to tell a block's size, it would keep a pointer
// into the dead thread's storage. So a thread that has placed nothing leaves
// its first frees to the others, in a list that runs through the blocks.
constexpr unsigned MaxHandedOver = 64;
static constinit thread_local unsigned NumHandedOver = 0;
static constinit std::atomic<void *> HandedOver = nullptr;

static void handOver(void *Block) {
  void *&Next = *static_cast<void **>(Block) = HandedOver;
  while (!HandedOver.compare_exchange_weak(Next, Block))
    continue;
}

static void freeNow(void *Block, Slot Where) {
  const size_t Size = jemalloc().Sallocx(Block, 0);
  const int Flags = thread::flagsFor(Where);
  Real.Sdallocx(Block, Size, Flags ? Flags : MALLOCX_TCACHE_NONE);
  thread::account(Where, -static_cast<ptrdiff_t>(Size));
}

static void takeOver() {
  NumHandedOver = MaxHandedOver;
  if (!HandedOver.load(std::memory_order_relaxed))
    return;
  for (void *Next = HandedOver.exchange(nullptr); Next;) {
    void *Block = std::exchange(Next, *static_cast<void **>(Next));
    freeNow(Block, slotOf(Block));
  }
}

void takeBack(void *Block, Slot Where) {
  if (NumHandedOver != MaxHandedOver) {
    ++NumHandedOver;
    handOver(Block);
    return;
  }
  const ErrnoKeeper Keeper;
  takeOver();
  freeNow(Block, Where);
}

static Slot chooseSlot(Placement Hint, size_t Size, int Flags) {
  const bool FollowsHints = mode() == Mode::On || mode() == Mode::Stats;
  if (!FollowsHints || Flags & (ArenaBits | CacheBits) || host::isInCharge())
    return 0;
  return slotFor(Hint, Size);
}

static void noteNewBlock(void *Block) {
  if (const Slot Where = slotOf(Block)) {
    thread::account(Where, static_cast<ptrdiff_t>(Real.Sallocx(Block, 0)));
    takeOver();
  }
}

static void *tryToPlace(size_t Size, int Flags) {
  const ErrnoKeeper Keeper;
  const int Ours = thread::flagsFor(chooseSlot(currentHint(), Size, Flags));
  void *Block = jemalloc().Mallocx(Size, Flags | Ours);
  if (!Block && Ours)
    Block = Real.Mallocx(Size, Flags);
  noteNewBlock(Block);
  return Block;
}

void *place(size_t Size, int Flags) {
  void *Block = tryToPlace(std::max<size_t>(Size, 1), Flags);
  if (Block && mode() == Mode::Stats)
    countAllocation(currentHint(), Size);
  return Block ? Block : outOfMemory();
}

static void *tryToReplace(void *Block, size_t Size, int Flags) {
  const ErrnoKeeper Keeper;
  const Slot From = slotOf(Block);
  const Placement Hint =
      classOf(currentHint()) != 0 ? currentHint() : placementOfSlot(From);
  const Slot To = chooseSlot(Hint, Size, Flags);
  const size_t OldSize = From != 0 ? jemalloc().Sallocx(Block, 0) : 0;

  // The one cache serves both the new block and the old, so both must suit it.
  const auto Uncached = [](int Any) { return Any | MALLOCX_TCACHE_NONE; };
  const int Plain = From != 0 ? Uncached(Flags & ~CacheBits) : Flags;
  int Ours = thread::flagsFor(To);
  if (Ours && From != To)
    Ours = Uncached(Ours & ~CacheBits);
  void *New = Ours ? jemalloc().Rallocx(Block, Size, Flags | Ours) : nullptr;
  if (!New)
    New = jemalloc().Rallocx(Block, Size, Plain);
  if (!New)
    return nullptr;

  noteNewBlock(New);
  thread::account(From, -static_cast<ptrdiff_t>(OldSize));
  if (New != Block && mode() == Mode::Stats)
    countAllocation(Hint, Size);
  return New;
}

void *replace(void *Block, size_t Size, int Flags) {
  void *New = tryToReplace(Block, Size, Flags);
  return New ? New : outOfMemory();
}

void *allocateSlowly(size_t Size, size_t Alignment, bool Zeroed) {
  if (defersToHost())
    return host::allocate(Size, Alignment, Zeroed);
  return place(Size, MALLOCX_LG_ALIGN(std::countr_zero(Alignment)) |
                         (Zeroed ? MALLOCX_ZERO : 0));
}

void *reallocateSlowly(void *Block, size_t Size) {
  return defersToHost() ? host::reallocate(Block, Size)
                        : replace(Block, Size, 0);
}

void deallocateSlowly(void *Block) {
  defersToHost() ? host::deallocate(Block) : Real.Free(Block);
}

void trimThread() {
  if (defersToHost())
    return;
  const ErrnoKeeper Keeper;
  takeOver();
  thread::flush();
  if (const ControlScope Scope; !Scope.isNested())
    releaseAll();
}

} // namespace heapprof::alloc::je
