//===- Routing.cpp - Places a block, or passes the call on ----------------===//

#include "allocator/Routing.h"
#include "allocator/Backing.h"
#include "allocator/Options.h"
#include "allocator/Statistics.h"

#include <bit>
#include <cstring>
#include <sys/mman.h>

extern "C" [[gnu::weak, gnu::visibility("default")]] const char
    AllowsAlign8 __asm__(HEAPPROF_ALIGN_8);

namespace heapprof::alloc {

constinit Routes TheRoutes;

/// Is Unknown until the routes are set, and Off wherever nothing is placed.
static constinit std::atomic<Mode> Effective = Mode::Unknown;

/// Not every allocator sets errno when it fails.
static void *orOutOfMemory(void *Block) {
  return Block ? Block : outOfMemory();
}

// A thread may see the routes before it sees these two set, so they begin with
// values that suit any allocator.
static constinit std::atomic<void *(*)(size_t)> BackingMalloc =
    +[](size_t Size) { return backing().Malloc(Size); };

/// mimalloc aligns a smaller block to 8 only.
static constinit std::atomic<size_t> MinUnplacedSize = MinAlignment;

static size_t unplacedSize(size_t Size) {
  return std::max(Size, MinUnplacedSize.load(std::memory_order_relaxed));
}

static void *allocateUnplaced(size_t Size) {
  return orOutOfMemory(
      BackingMalloc.load(std::memory_order_relaxed)(unplacedSize(Size)));
}

/// mimalloc gives freed memory back only during later calls, and behind the
/// slabs it gets few. So the pages of a very large block go back at once,
/// unless the program keeps reusing blocks of about that size.
static void deallocateToMimalloc(void *Block) {
  static constinit std::atomic<int64_t> FreeSecondByWidth[64];
  const Backing &Behind = backing();
  if (Block && addressOf(Block) % MinPageSize == 0) [[unlikely]]
    if (const size_t Size = Behind.UsableSize(Block);
        Size >= 4 * MiB && addressOf(Block) % pageSize() == 0 &&
        !isRecent(FreeSecondByWidth[std::bit_width(Size)].exchange(second()))) {
      const ErrnoKeeper Keeper;
      madvise(Block, alignDown(Size, pageSize()), MADV_DONTNEED);
    }
  Behind.Free(Block);
}

/// Threads that race here reach the same result. Until the environment can be
/// read, it is called again and again.
[[gnu::cold]] static Mode setRoutes() {
  static constinit std::atomic<bool> WatchesForks = false;
  const Backing &Behind = backing();
  const Mode Wanted = Behind.IsInCharge ? Mode::Off : mode();
  if (&AllowsAlign8 != nullptr)
    TheRoutes.SizeMask = Heap::SizeStep - 1;
  BackingMalloc = Behind.Malloc;
  MinUnplacedSize = Behind.IsOurMimalloc ? MinAlignment : 0;
  TheRoutes.DeallocateOther =
      Behind.IsOurMimalloc ? deallocateToMimalloc : Behind.Free;
  if (Wanted == Mode::On || Wanted == Mode::Off)
    TheRoutes.AllocateOther = allocateUnplaced;
  if (Wanted == Mode::On)
    TheRoutes.PlacedBelow = hints::MaxPlacedSize + 1;
  if (Wanted != Mode::Off && !WatchesForks.exchange(true))
    watchForks();
  return Effective = Wanted;
}

/// Runs before another thread can be loading or unloading libraries.
[[gnu::constructor]] static void start() { setRoutes(); }

/// Returns null if the block is one for the backing allocator.
static void *place(Placement Hint, size_t Size, size_t Alignment = 1) {
  Mode Now = Effective.load(std::memory_order_relaxed);
  if (Now == Mode::Unknown) [[unlikely]]
    Now = setRoutes();
  if (Now == Mode::Stats) [[unlikely]]
    countAllocation(Hint, Size);
  if (Now == Mode::Off || !Hint.isHint() ||
      std::max(Size, Alignment) > hints::MaxPlacedSize)
    return nullptr;
  return allocateInOwnHeap(
      Hint.bits(),
      TheRoutes.placedSize(alignUp(std::max(Size, Alignment - 1), Alignment)));
}

void *allocateSlowly(size_t Size) {
  void *Block = place(currentHint(), Size);
  return Block ? Block : allocateUnplaced(Size);
}

void deallocateSlowly(void *Block) { backing().Free(Block); }

/// mimalloc's calloc writes to every page, which makes a sparse array resident.
static void *allocateLazilyZeroed(size_t Size) {
  void *Block = allocateUnplaced(Size);
  if (!Block)
    return nullptr;
  const ErrnoKeeper Keeper;
  const uintptr_t From = alignUp(addressOf(Block), pageSize());
  const uintptr_t To = alignDown(addressOf(Block) + Size, pageSize());
  if (madvise(pointerTo(From), To - From, MADV_DONTNEED) != 0)
    return std::memset(Block, 0, Size);
  std::memset(pointerTo(To), 0, addressOf(Block) + Size - To);
  return std::memset(Block, 0, From - addressOf(Block));
}

void *allocateZeroed(size_t Size) {
  if (void *Block = place(currentHint(), Size))
    return std::memset(Block, 0, Size);
  return Size >= 16 * MiB && backing().IsOurMimalloc
             ? allocateLazilyZeroed(Size)
             : orOutOfMemory(backing().Calloc(1, unplacedSize(Size)));
}

void *allocateAligned(size_t Size, size_t Alignment) {
  void *Block = place(currentHint(), Size, Alignment);
  if (Block)
    return Block;
  Alignment = std::max(Alignment, sizeof Block);
  // mimalloc 2.0.9 misaligns some blocks whose size is a multiple of their
  // alignment, so those are asked for again with one byte more.
  for (const size_t Asked : {std::max<size_t>(Size, 1), Size + 1}) {
    if (!backing().PosixMemalign ||
        backing().PosixMemalign(&Block, Alignment, Asked) != 0)
      break;
    if (addressOf(Block) % Alignment == 0)
      return Block;
    backing().Free(Block);
  }
  return outOfMemory();
}

size_t usableSize(void *Block) {
  return ThePool.contains(Block) ? ThePool.slabOf(Block).BlockSize
                                 : backing().UsableSize(Block);
}

void *reallocate(void *Block, size_t Size) {
  Placement Hint = currentHint();
  const bool IsPlaced = ThePool.contains(Block);
  if (IsPlaced) {
    const Slab &Home = ThePool.slabOf(Block);
    // Moving is not worth a saving of under a quarter.
    const bool IsAligned = TheRoutes.placedSize(Size) % MinAlignment != 0 ||
                           addressOf(Block) % MinAlignment == 0;
    if (Size <= Home.BlockSize && IsAligned &&
        TheRoutes.placedSize(Size) >= Home.BlockSize - (Home.BlockSize / 4U))
      return Block;
    if (!Hint.isHint())
      Hint = Placement::fromState(Home.Hint);
  }

  // A static program's own allocator may not know the sizes of its blocks.
  void *New = IsPlaced || backing().UsableSize ? place(Hint, Size) : nullptr;
  if (!New && !IsPlaced)
    return orOutOfMemory(backing().Realloc(Block, unplacedSize(Size)));
  if (!New)
    New = allocateUnplaced(Size);
  if (New) {
    std::memcpy(New, Block, std::min(Size, usableSize(Block)));
    deallocate(Block);
  }
  return New;
}

void trim() {
  trimSlabs();
  if (backing().Trim)
    backing().Trim(0);
}

} // namespace heapprof::alloc
