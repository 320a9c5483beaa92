//===- Planes.cpp - Counts the use of each byte ---------------------------===//

#include "runtime/shadow/Planes.h"

#include "runtime/platform/Cpu.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"

#include <utility>

namespace heapprof::rt {

using platform::alignDown;
using platform::alignUp;
using platform::PageSize;

constexpr unsigned SlotShift = detail::RegionShift;
constexpr size_t SlotSize = sizeof(detail::Cell) << SlotShift;
constexpr size_t NumSlots = 32;
constexpr size_t PlaneSize = NumSlots * SlotSize;
/// The slots beside it stay empty, and so does the last, for displacements.
constexpr size_t SinkSlot = 1;
constexpr size_t FirstSlot = SinkSlot + 2;

constexpr size_t SmallSize = 256;

/// All planes, by stripe and then by detail::Plane.
static char *Area;
static size_t AreaSize;

static Lock SlotLock;
static size_t NextSlot = FirstSlot;
static uintptr_t RegionInSlot[NumSlots];
static bool HasSlot[detail::NumRegions];
/// The region and both of its neighbours have slots.
static std::atomic<bool> Covered[detail::NumRegions];

void Planes::assignSlot(uintptr_t Region, size_t Slot) {
  for (unsigned Plane = 0; Plane < 2 * NumStripes; ++Plane)
    tableOf(Plane / 2, Plane % 2)[Region] = reinterpret_cast<uintptr_t>(Area) +
                                            (Plane * PlaneSize) +
                                            ((Slot - Region) * SlotSize);
}

void Planes::start() {
  // Mapping any of this later would push the program's own mappings into ever
  // new regions.
  AreaSize = 2 * NumStripes * PlaneSize;
  Area = reinterpret_cast<char *>(
      alignUp(reinterpret_cast<uintptr_t>(
                  platform::mapPages(AreaSize + platform::HugePageSize)),
              platform::HugePageSize));
  if (!Area || !Stripes::reserveAll(NumStripes))
    die("cannot reserve 96 TiB of address space for detail mode; run with "
        "`ulimit -v unlimited`, and a finite `ulimit -s`");
  platform::excludeFromCopies(Area, AreaSize);
  for (uintptr_t Region = 0; Region < detail::NumRegions; ++Region)
    assignSlot(Region, SinkSlot);
  for (WideCounts &Each : Spilled)
    Each.start();
  ParkedCounts.start();
  Active = true;
}

void Planes::restartAfterFork() {
  platform::releasePages(Area, AreaSize);
  for (WideCounts &Each : Spilled)
    Each.clearAll();
  ParkedCounts.clearAll();
}

/// Neighbours get consecutive slots, so an access may cross from one to the
/// next.
void Planes::cover(uintptr_t Begin, size_t Size) {
  const uintptr_t First = Begin >> SlotShift;
  const uintptr_t Last =
      std::min((Begin + Size) >> SlotShift, detail::NumRegions - 1);
  if (First > Last ||
      (First == Last && Covered[First].load(std::memory_order_acquire)))
    return;
  const LockGuard Guard(SlotLock);
  for (uintptr_t Region = std::max<uintptr_t>(First, 1) - 1;
       Region <= std::min(Last + 1, detail::NumRegions - 1); ++Region) {
    if (std::exchange(HasSlot[Region], true))
      continue;
    if (NextSlot == NumSlots - 1)
      die("the heap is spread over more address space than detail mode can "
          "count; use plain -fheap-profile");
    RegionInSlot[NextSlot] = Region;
    assignSlot(Region, NextSlot++);
  }
  for (uintptr_t Region = First; Region <= Last; ++Region)
    Covered[Region].store(true, std::memory_order_release);
}

//===----------------------------------------------------------------------===//
// Counting
//===----------------------------------------------------------------------===//

constexpr uint64_t EachByte = 0x0101010101010101;
constexpr uint64_t SpillBits = detail::SpillFrom * EachByte;

static uint64_t wordAt(const void *Counts) {
  uint64_t Word;
  __builtin_memcpy(&Word, Counts, sizeof Word);
  return Word;
}

/// Takes the top bits out of up to four cells, and returns them.
static uint64_t takeFull(uint16_t *Cells, size_t Count, bool Shared) {
  if (!Shared && Count == 4) {
    const uint64_t Word = wordAt(Cells);
    const uint64_t Rest = Word & ~SpillBits;
    __builtin_memcpy(Cells, &Rest, sizeof Rest);
    return Word & SpillBits;
  }
  constexpr auto Rest = static_cast<uint16_t>(~SpillBits);
  uint64_t Full = 0;
  for (size_t Index = 0; Index < Count; ++Index) {
    const uint64_t Old = Shared
                             ? std::atomic_ref(Cells[Index]).fetch_and(Rest)
                             : std::exchange(Cells[Index], Cells[Index] & Rest);
    Full |= Old << (16 * Index);
  }
  return Full & SpillBits;
}

void Planes::spill(uint16_t *Cells, size_t NumCells) {
  const bool Shared = Stripes::ownIsShared();
  const auto Position =
      static_cast<size_t>(reinterpret_cast<char *>(Cells) - Area);
  const size_t Plane = Position / PlaneSize;
  const size_t Slot = Position % PlaneSize / SlotSize;
  const uintptr_t Begin =
      (RegionInSlot[Slot] << SlotShift) + (Position % SlotSize / sizeof *Cells);
  const auto Add = [Shared](uint64_t &Sum, uint64_t Count) {
    if (!Shared)
      Sum += Count;
    else if (Count != 0)
      std::atomic_ref(Sum).fetch_add(Count);
  };

  for (size_t Done = 0; Done < NumCells; Done += 4) {
    uint64_t Full =
        takeFull(Cells + Done, std::min<size_t>(NumCells - Done, 4), Shared);
    WideCounts::Entry *Wide = nullptr;
    for (uintptr_t Address = Begin + Done; Slot >= FirstSlot && Full != 0;
         ++Address, Full >>= 16) {
      Wide = Wide && Address % WideCounts::GroupSize != 0
                 ? Wide + 1
                 : &Spilled[Plane / 2].at(Address);
      Add(Wide->Uses[Plane % 2], Full & 0xff);
      Add(Wide->Starts, (Full >> 8) & 0xff);
    }
  }
}

void Planes::count(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                   size_t LaneBytes) {
  uint16_t *const Cells =
      cellOf(Stripes::own(), static_cast<unsigned>(Which), Begin);
  constexpr uint16_t Use = 1;
  constexpr uint16_t Start = 0x100;
  // A block that is not near any object could run over the sink.
  if (!HasSlot[(Begin >> SlotShift) % detail::NumRegions])
    return;
  const bool Shared = Stripes::ownIsShared();
  size_t Index = 0;
  uint64_t Seen = 0;
  if (LaneBytes == 8 && !Shared) {
    // libc's blocks come this way, eight cells at a time.
    constexpr uint64_t FourUses = 0x0001000100010001;
    for (; Index + 8 <= Bytes; Index += 8) {
      const uint64_t Words[] = {wordAt(Cells + Index) + FourUses + Start,
                                wordAt(Cells + Index + 4) + FourUses};
      __builtin_memcpy(Cells + Index, Words, sizeof Words);
      Seen |= Words[0] | Words[1];
    }
  }
  for (size_t NextStart = LaneBytes != 0 ? Index : Bytes; Index < Bytes;
       ++Index) {
    uint16_t Step = Use;
    if (Index == NextStart) {
      Step += Start;
      NextStart += LaneBytes;
    }
    Seen |=
        Shared ? std::atomic_ref(Cells[Index]) += Step : Cells[Index] += Step;
    // Other threads keep adding meanwhile, so this cannot wait.
    if (Shared && (std::exchange(Seen, 0) & SpillBits) != 0)
      spill(Cells + Index, 1);
  }
  if ((Seen & SpillBits) != 0)
    spill(Cells, Bytes);
}

//===----------------------------------------------------------------------===//
// Reading and clearing
//===----------------------------------------------------------------------===//

bool Planes::mayHaveWideCounts(uintptr_t Begin, uintptr_t End, Parked Also) {
  for (unsigned Stripe = Stripes::size(); Stripe-- != 0;)
    if (Spilled[Stripe].mayHaveAny(Begin, End))
      return true;
  return Also == Parked::With && ParkedCounts.mayHaveAny(Begin, End);
}

Chunk<uint64_t> Planes::readWide(uintptr_t Address, size_t Size, Parked Also) {
  Chunk<uint64_t> Sum = {};
  readCells(Address, Size, Sum);
  const auto Add = [&](const WideCounts &From) {
    for (size_t Index = 0; Index < Size; ++Index)
      if (const WideCounts::Entry *Wide = From.find(Address + Index)) {
        Sum.Uses[0][Index] += Wide->Uses[0];
        Sum.Uses[1][Index] += Wide->Uses[1];
        Sum.Starts[Index] += Wide->Starts;
      }
  };
  std::for_each_n(Spilled, Stripes::size(), Add);
  if (Also == Parked::With)
    Add(ParkedCounts);
  return Sum;
}

bool Planes::mayBeTouched(uintptr_t Begin, size_t Size) {
  bool Any = (Begin ^ (Begin + Size)) >> SlotShift != 0;
  for (unsigned Plane = 0; Plane < 2 * Stripes::size() && !Any; ++Plane) {
    const auto First =
        reinterpret_cast<uintptr_t>(cellOf(Plane / 2, Plane % 2, Begin));
    platform::forEachTouchedRun(
        alignDown(First, PageSize), alignUp(First + (2 * Size), PageSize),
        [](uintptr_t, uintptr_t, void *Found) {
          *static_cast<bool *>(Found) = true;
        },
        &Any);
  }
  return Any || ParkedCounts.mayHaveAny(Begin, Begin + Size);
}

/// Leaves clean cells unwritten, so that untouched pages take no memory.
static void zeroIfDirty(uint16_t *Next, uint16_t *End) {
  using Group = platform::CounterGroup;
  for (; Next + Group::Size <= End; Next += Group::Size)
    if (!Group(Next).isZero())
      __builtin_memset(Next, 0, Group::Size * sizeof *Next);
  if (!Group(Next, End - Next).isZero())
    for (size_t Index = 0; Index < Group::Size; ++Index)
      *std::min(Next + Index, End - 1) = 0;
}

void Planes::wipe(uintptr_t Begin, size_t Size) {
  for (uintptr_t Next = Begin, End = Begin + Size; Next < End;) {
    const size_t Length =
        std::min(End, alignUp(Next + 1, uintptr_t{1} << SlotShift)) - Next;
    for (unsigned Plane = 0; Plane < 2 * Stripes::size(); ++Plane) {
      uint16_t *First = cellOf(Plane / 2, Plane % 2, Next);
      uint16_t *const Last = First + Length;
      // Unlike looking first, this does not wait for the cache.
      if (Length <= SmallSize && Plane / 2 == Stripes::own()) {
        platform::zeroCounters(First, Length);
        continue;
      }
      if (Length >= LargeSize) {
        const uintptr_t From =
            alignUp(reinterpret_cast<uintptr_t>(First), PageSize);
        const uintptr_t To =
            alignDown(reinterpret_cast<uintptr_t>(Last), PageSize);
        zeroIfDirty(First, reinterpret_cast<uint16_t *>(From));
        platform::releasePages(reinterpret_cast<void *>(From), To - From);
        First = reinterpret_cast<uint16_t *>(To);
      }
      zeroIfDirty(First, Last);
    }
    Next += Length;
  }
  for (unsigned Stripe = Stripes::size(); Stripe-- != 0;)
    Spilled[Stripe].clear(Begin, Begin + Size);
}

/// Small objects lie close together, and are used at random.
void Planes::useHugePagesNear(uintptr_t Address) {
  constexpr size_t Span = platform::HugePageSize / sizeof(detail::Cell);
  static std::atomic<uintptr_t> Asked[1 << 14];
  const uintptr_t Key = (Address / Span * NumStripes) + Stripes::own();
  std::atomic<uintptr_t> &Last = Asked[Key % std::size(Asked)];
  if (Last.load(std::memory_order_relaxed) == Key)
    return;
  Last.store(Key, std::memory_order_relaxed);
  for (unsigned Which = 0; Which < 2; ++Which)
    platform::askForHugePages(
        cellOf(Stripes::own(), Which, alignDown(Address, Span)),
        platform::HugePageSize);
}

void Planes::clear(uintptr_t Begin, size_t Size) {
  cover(Begin, Size);
  if (Size <= SmallSize)
    useHugePagesNear(Begin);
  wipe(Begin, Size);
  ParkedCounts.clear(Begin, Begin + Size);
}

void Planes::park(uintptr_t Begin, size_t Size) {
  cover(Begin, Size);
  forEachChunk(
      Begin, Size, Parked::Without, [&](size_t Offset, const auto &Counts) {
        for (size_t Index = 0; Index < std::min(Counts.Size, Size - Offset);
             ++Index) {
          WideCounts::Entry &Kept = ParkedCounts.at(Begin + Offset + Index);
          Kept.Uses[0] += Counts.Uses[0][Index];
          Kept.Uses[1] += Counts.Uses[1][Index];
          Kept.Starts += Counts.Starts[Index];
        }
      });
  wipe(Begin, Size);
}

// The handler behind platform/DetailEntryPoints.S.
extern "C" void heapprofSpill(uint16_t *Cells, size_t NumBytes) {
  Planes::spill(Cells, NumBytes / sizeof *Cells);
}

} // namespace heapprof::rt
