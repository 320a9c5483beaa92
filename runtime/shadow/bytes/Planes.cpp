//===- Planes.cpp - The memory that holds the cells -----------------------===//

#include "runtime/shadow/bytes/Planes.h"

#include "runtime/os/Memory.h"
#include "runtime/os/Modules.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"

#include <algorithm>

namespace heapprof::rt {

using arch::Vector;
using arch::vectorAt;
using arch::VectorSize;

constexpr size_t NumPlanes = size_t{2} * Planes::NumStripes;
constexpr size_t AreaSize =
    alignUp(NumPlanes * Planes::Distance * sizeof(Cell), arch::MaxPageSize);
/// Objects up to this size tend to be used throughout.
constexpr size_t SmallSize = size_t{8} << 10;

static Cell *Area;
/// Of the stripes that there was room for.
static size_t NumTables;

static Lock SlotLock;
static constinit RegionSlots Assigned;
/// The region and both of its neighbours have cells.
static std::atomic<bool> Covered[DetailTables::NumRegions];

bool Planes::reserve() {
  if (Area)
    return true;
  // With this bit set in the planes' address, no table's entry comes out as 0.
  constexpr uintptr_t Offset = uintptr_t{1} << 20;
  const auto Pages =
      reinterpret_cast<uintptr_t>(os::mapApart(AreaSize + Offset));
  if (Pages == 0)
    return false;
  Area =
      reinterpret_cast<Cell *>((Pages & Offset) != 0 ? Pages : Pages + Offset);
  os::excludeFromCopies(Area, AreaSize);
  return true;
}

bool Planes::canFit() { return AreaSize < os::addressSpaceSize() / 2; }

void Planes::start() {
  if (!canFit())
    die("detail mode needs ", LargeSize{AreaSize},
        " of address space, and this kernel gives a process ",
        LargeSize{os::addressSpaceSize()}, "; use plain -fheap-profile");
  if (!reserve())
    die("cannot reserve ", LargeSize{AreaSize},
        " of address space for detail mode; run with "
        "`ulimit -v unlimited`, or use plain -fheap-profile");
  const unsigned Reserved = TheStripes.reserveAll(NumStripes);
  NumTables = size_t{2} * std::max(Reserved, TheStripes.size());
  // Sparse tables would push the program's own mappings into ever new regions.
  os::keepMappingsApart();
  Cells.Cards.start();
  Active = true;
}

void Planes::restartAfterFork() {
  // A region that was left half covered is simply covered again.
  SlotLock.breakAfterFork();
  os::releasePages(Area, AreaSize);
  Cells.Cards.clear();
}

constexpr ptrdiff_t TopRegion = DetailTables::NumRegions - 1;

static ptrdiff_t regionOf(uintptr_t Address) {
  return static_cast<ptrdiff_t>(
      std::min<uintptr_t>(Address >> detail::RegionShift, TopRegion));
}

static uint64_t &tableEntry(size_t Plane, ptrdiff_t Region) {
  char *Table = reinterpret_cast<char *>(TheStripes.counters(Plane / 2)) +
                DetailTables::offsetOf(static_cast<detail::Plane>(Plane % 2));
  return reinterpret_cast<uint64_t *>(Table)[Region];
}

static uintptr_t addressInExecutable() {
  if (IsPreloaded)
    if (const auto Executable = os::LoadedModule::executable())
      return Executable->begin();
  return reinterpret_cast<uintptr_t>(&Area);
}

[[gnu::noinline]] bool Planes::coverRegions(ptrdiff_t First, ptrdiff_t Last) {
  // The heap that `brk` makes follows the executable, and `mmap` works down.
  const bool IsMapped = First > regionOf(addressInExecutable()) + 1;
  const LockGuard Guard(SlotLock);
  const ptrdiff_t Low = First - 1;
  const ptrdiff_t High = Last + 1;
  const std::optional<ptrdiff_t> Slot = Assigned.assign(
      Low, High,
      IsMapped ? RegionSlots::Growth::Downwards : RegionSlots::Growth::Upwards);
  // A stock host did not choose detail mode, and must not end for it.
  if (!Slot && IsPreloaded) {
    RanOut = true;
    return false;
  }
  if (!Slot)
    die("the heap is spread over more address space than detail mode can "
        "count; use plain -fheap-profile");

  const uintptr_t Entry = reinterpret_cast<uintptr_t>(Area) +
                          ((*Slot - Low) * CellsPerSlot * sizeof(Cell));
  for (ptrdiff_t Region = Low; Region <= High; ++Region) {
    // Whoever finds an entry in a table goes on to look here.
    if (Region >= 0 && Region <= TopRegion)
      Entries[Region] = Entry;
    for (size_t Plane = 0; Plane < NumTables; ++Plane)
      std::atomic_ref(tableEntry(Plane, Region))
          .store(Entry + (Plane % NumPlanes * Distance * sizeof(Cell)),
                 std::memory_order_release);
  }
  for (ptrdiff_t Region = First; Region <= Last; ++Region)
    Covered[Region].store(true, std::memory_order_release);
  return true;
}

bool Planes::cover(uintptr_t Begin, size_t Size) {
  const ptrdiff_t First = regionOf(Begin);
  const ptrdiff_t Last = regionOf(Begin + Size);
  return (First == Last && Covered[First].load(std::memory_order_acquire)) ||
         coverRegions(First, Last);
}

void Planes::clear(uintptr_t Begin, size_t Size) {
  Cells.clear({Begin, Begin + Size}, [](AddressRange, unsigned) {});
}

void Planes::prepare(uintptr_t Begin, size_t Size) {
  const uintptr_t End = alignUp(Begin + Size, VectorSize);
  if (!cover(Begin, Size) || Size > SmallSize || Begin % VectorSize != 0)
      [[unlikely]] {
    clear(Begin, End - Begin);
    return;
  }
  const size_t OwnReads = own(detail::Plane::Read);
  const unsigned OwnPlanes = 3U << OwnReads;
  for (uintptr_t Stop; Begin != End; Begin = Stop) {
    Stop = std::min(End, alignUp(Begin + 1, CardTable::CardSize));
    const unsigned Marks = Cells.Cards.at(Begin);
    if (Marks != OwnPlanes) {
      Cells.clearPart({Begin, Stop}, Marks & ~OwnPlanes, /*MayDisarm=*/false);
      armCard(detail::Plane::Read, Begin);
      armCard(detail::Plane::Write, Begin);
    }
    // Unlike looking first, writing does not wait for the cache.
    Cell *Reads = Layout::at(OwnReads, Begin);
    for (size_t Index = 0; Index < Stop - Begin; Index += VectorSize)
      vectorAt(Reads + Index) = vectorAt(Reads + Distance + Index) =
          Vector{} | ArmedCell;
  }
}

} // namespace heapprof::rt
