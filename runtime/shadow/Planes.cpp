//===- Planes.cpp - The memory that holds the cells -----------------------===//

#include "runtime/shadow/Planes.h"

#include "runtime/platform/Memory.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"

#include <algorithm>

namespace heapprof::rt {

using platform::alignDown;
using platform::alignUp;
using platform::PageSize;
using platform::Vector;
using platform::vectorAt;
using platform::VectorSize;

constexpr size_t NumPlanes = size_t{2} * Planes::NumStripes;
constexpr size_t AreaSize =
    alignUp(NumPlanes * Planes::Distance * sizeof(Cell), PageSize);
/// Objects up to this size tend to be used throughout.
constexpr size_t SmallSize = size_t{8} << 10;

static Cell *Area;

static Lock SlotLock;
static constinit Slots Assigned;
/// The region and both of its neighbours have cells.
static std::atomic<bool> Covered[detail::NumRegions];

void Planes::start() {
  // With this bit set in the planes' address, no table's entry comes out as 0.
  constexpr uintptr_t Offset = uintptr_t{1} << 20;
  const auto Pages =
      reinterpret_cast<uintptr_t>(platform::mapPages(AreaSize + Offset));
  if (Pages == 0 || !Stripes::reserveAll(NumStripes))
    die("cannot reserve 96 TiB of address space for detail mode; run with "
        "`ulimit -v unlimited`, and a finite `ulimit -s`");
  Area =
      reinterpret_cast<Cell *>((Pages & Offset) != 0 ? Pages : Pages + Offset);
  platform::excludeFromCopies(Area, AreaSize);
  // Sparse tables would push the program's own mappings into ever new regions.
  platform::keepMappingsApart();
  Active = true;
}

void Planes::restartAfterFork() { platform::releasePages(Area, AreaSize); }

constexpr ptrdiff_t TopRegion = detail::NumRegions - 1;

static ptrdiff_t regionOf(uintptr_t Address) {
  return static_cast<ptrdiff_t>(
      std::min<uintptr_t>(Address >> detail::RegionShift, TopRegion));
}

static uint64_t &tableEntry(size_t Plane, ptrdiff_t Region) {
  char *Table = reinterpret_cast<char *>(Stripes::counters(Plane / 2)) +
                detail::tableOf(static_cast<detail::Plane>(Plane % 2));
  return reinterpret_cast<uint64_t *>(Table)[Region];
}

[[gnu::noinline]] void Planes::coverRegions(ptrdiff_t First, ptrdiff_t Last) {
  const LockGuard Guard(SlotLock);
  const ptrdiff_t Low = First - 1;
  const ptrdiff_t High = Last + 1;
  // The heap that `brk` makes follows the executable, and `mmap` works down.
  const bool IsMapped =
      First > regionOf(reinterpret_cast<uintptr_t>(&Area)) + 1;
  const std::optional<ptrdiff_t> Slot = Assigned.assign(
      Low, High, IsMapped ? Slots::Growth::Downwards : Slots::Growth::Upwards);
  if (!Slot)
    die("the heap is spread over more address space than detail mode can "
        "count; use plain -fheap-profile");

  const uintptr_t Entry = reinterpret_cast<uintptr_t>(Area) +
                          ((*Slot - Low) * CellsPerSlot * sizeof(Cell));
  for (ptrdiff_t Region = Low; Region <= High; ++Region) {
    for (size_t Plane = 0; Plane < NumPlanes; ++Plane)
      tableEntry(Plane, Region) = Entry + (Plane * Distance * sizeof(Cell));
    if (Region >= 0 && Region <= TopRegion)
      Entries[Region].store(Entry, std::memory_order_release);
  }
  for (ptrdiff_t Region = First; Region <= Last; ++Region)
    Covered[Region].store(true, std::memory_order_release);
}

void Planes::cover(uintptr_t Begin, size_t Size) {
  const ptrdiff_t First = regionOf(Begin);
  const ptrdiff_t Last = regionOf(Begin + Size);
  if (First != Last || !Covered[First].load(std::memory_order_acquire))
    coverRegions(First, Last);
}

void Planes::zeroIfDirty(Cell *Next, Cell *End) {
  for (; Next + VectorSize <= End; Next += VectorSize)
    if (!platform::isZero(vectorAt(Next)))
      vectorAt(Next) = Vector{};
  if (!platform::isZero(vectorAt(Next) & platform::firstLanes(End - Next)))
    for (size_t Index = 0; Index < VectorSize; ++Index)
      *std::min(Next + Index, End - 1) = 0;
}

void Planes::zero(uintptr_t Begin, size_t Size) {
  for (size_t Plane = 0; Plane < size(); ++Plane) {
    Cell *First = cellOf(Begin) + (Plane * Distance);
    Cell *const End = First + Size;
    if (Size >= LargeSize) {
      const uintptr_t From =
          alignUp(reinterpret_cast<uintptr_t>(First), PageSize);
      const uintptr_t To =
          alignDown(reinterpret_cast<uintptr_t>(End), PageSize);
      zeroIfDirty(First, reinterpret_cast<Cell *>(From));
      platform::releasePages(reinterpret_cast<void *>(From), To - From);
      First = reinterpret_cast<Cell *>(To);
    }
    zeroIfDirty(First, End);
  }
}

static bool areZero(const Cell *Reads, size_t Count) {
  Vector Any = {};
#pragma clang loop unroll(disable)
  for (size_t Index = 0; Index < Count; Index += VectorSize)
    Any |= vectorAt(Reads + Index) | vectorAt(Reads + Planes::Distance + Index);
  return platform::isZero(Any);
}

void Planes::prepare(uintptr_t Begin, size_t Size) {
  cover(Begin, Size);
  if (Size > SmallSize || Begin % VectorSize != 0) [[unlikely]] {
    zero(Begin, alignUp(Begin + Size, VectorSize) - Begin);
    return;
  }
  Cell *Reads = cellOf(Begin);
  const unsigned Own = Stripes::own();
  for (unsigned Stripe = 0, End = Stripes::size(); Stripe != End;
       ++Stripe, Reads += 2 * Distance) {
    // Unlike looking first, writing does not wait for the cache.
    if (Stripe != Own && areZero(Reads, Size))
      continue;
    for (size_t Index = 0; Index < Size; Index += VectorSize) {
      vectorAt(Reads + Index) = vectorAt(Reads + Distance + Index) = Vector{};
      asm volatile(""); // The loop would become calls of memset.
    }
  }
}

static bool anyIsSet(const Cell *Next, const Cell *End) {
  Cell Any = 0;
  for (; Next != End; ++Next)
    Any |= *Next;
  return Any != 0;
}

bool Planes::mayBeTouched(uintptr_t Begin, size_t Size) {
  bool Any = false;
  for (size_t Plane = 0; Plane < size() && !Any; ++Plane) {
    const Cell *First = cellOf(Begin) + (Plane * Distance);
    const Cell *End = First + Size;
    const uintptr_t From =
        alignUp(reinterpret_cast<uintptr_t>(First), PageSize);
    const uintptr_t To = alignDown(reinterpret_cast<uintptr_t>(End), PageSize);
    // To the kernel, reading a neighbour has touched the page they share.
    Any = anyIsSet(First, reinterpret_cast<Cell *>(From)) ||
          anyIsSet(reinterpret_cast<Cell *>(To), End);
    platform::forEachTouchedRun(
        From, To,
        [](uintptr_t, uintptr_t, void *Found) {
          *static_cast<bool *>(Found) = true;
        },
        &Any);
  }
  return Any;
}

} // namespace heapprof::rt
