//===- Spills.cpp - What does not fit in the cells ------------------------===//

#include "runtime/shadow/Spills.h"

#include "runtime/shadow/Marks.h"

namespace heapprof::rt {

using detail::SpillFrom;

namespace {
struct Leaf {
  Cell ByPlane[2 * Planes::NumStripes][RegionSize + Planes::Stagger];
};
} // namespace

static AddressMap<Leaf> SecondDigits;
static WideCounts ThirdDigits;

void Spills::start() {
  SecondDigits.start();
  ThirdDigits.start();
}

void Spills::clearAll() {
  SecondDigits.clear();
  ThirdDigits.clearAll();
}

static Cell *secondDigitOf(size_t Plane, uintptr_t Address) {
  return &SecondDigits.findOrCreate(Address)
              .ByPlane[Plane][Address % RegionSize];
}

constexpr uint64_t UnitBits = (0x100 - Spills::Unit) * 0x0101010101010101U;

/// Takes \p Bits out of a quad, and returns those that were set.
static uint64_t takeBits(Cell *First, uint64_t Bits, bool Atomically) {
  auto &Counts = *reinterpret_cast<uint64_t *>(First);
  return Bits &
         (Atomically ? __atomic_fetch_and(&Counts, ~Bits, __ATOMIC_RELAXED)
                     : platform::clearInOneStep(Counts, Bits));
}

[[gnu::noinline]] static void addThirdDigits(detail::Plane Which,
                                             uintptr_t Address, uint64_t Steps,
                                             uint64_t Count) {
  const auto Add = [Count](uint64_t &Sum, uint64_t Step) {
    if (Step != 0)
      std::atomic_ref(Sum).fetch_add(Step * Count, std::memory_order_relaxed);
  };
  for (WideCount *Wide = &ThirdDigits.at(Address); Steps != 0;
       ++Wide, Steps >>= 16) {
    const uint64_t Starts = (Steps >> 8) & 0xff;
    Add(Wide->Uses[static_cast<size_t>(Which)], Starts + (Steps & 0xff));
    Add(Wide->Starts, Starts);
  }
  Marks::set(Address, Marks::SpilledTwice);
}

[[gnu::always_inline]] static inline void
addSecondDigits(detail::Plane Which, uintptr_t Address, Cell *Digits,
                uint64_t Steps, bool Atomically) {
  if (isFull(addToQuad(Digits, Steps, Atomically))) [[unlikely]]
    addThirdDigits(Which, Address,
                   takeBits(Digits, SpillBits, Atomically) / SpillFrom,
                   uint64_t{SpillFrom} * Spills::Unit);
}

static void takeFullCounts(detail::Plane Which, uintptr_t Entry,
                           uintptr_t Begin, uintptr_t End) {
  for (Begin = platform::alignDown(Begin, QuadSize); Begin < End;
       Begin += QuadSize)
    if (Cell *First = cellAt(Entry, Begin); isFull(__atomic_load_n(
            reinterpret_cast<uint64_t *>(First), __ATOMIC_RELAXED))) {
      const uint64_t Full = takeBits(First, SpillBits, /*Atomically=*/true);
      addSecondDigits(Which, Begin, secondDigitOf(Planes::own(Which), Begin),
                      Full / Spills::Unit, /*Atomically=*/true);
      Marks::set(Begin, Marks::Spilled);
    }
}

static void takeFromGranule(detail::Plane Which, Cell *Cells,
                            uintptr_t Address) {
  using platform::vectorAt;
  static_assert(2 * platform::VectorSize == shadow::GranuleSize);
  if (platform::isZero(
          (vectorAt(Cells) | vectorAt(Cells + platform::VectorSize)) &
          static_cast<uint16_t>(UnitBits)))
    return;

  Cell *Digits = secondDigitOf(Planes::own(Which), Address);
  Marks::set(Address, Marks::Spilled);
  for (size_t Index = 0; Index < shadow::GranuleSize; Index += QuadSize) {
    const uint64_t Taken =
        takeBits(Cells + Index, UnitBits, /*Atomically=*/false);
    addSecondDigits(Which, Address + Index, Digits + Index,
                    Taken / Spills::Unit,
                    /*Atomically=*/false);
  }
}

void Spills::take(detail::Plane Which, uintptr_t Begin, size_t Size,
                  bool Atomically) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Begin);
  if (Entry == 0)
    return;
  if (Atomically || HandlerDepth != 0) {
    takeFullCounts(Which, Entry, Begin, Begin + Size);
    return;
  }
  // Another thread might be clearing the cells of the next object.
  const size_t Reach = Stripes::size() == 1
                           ? platform::CacheLineSize / sizeof(Cell)
                           : shadow::GranuleSize;
  for (uintptr_t Address = platform::alignDown(Begin, Reach),
                 End = platform::alignUp(Begin + Size, Reach);
       Address != End; Address += shadow::GranuleSize)
    takeFromGranule(Which, cellAt(Entry, Address), Address);
}

void Spills::add(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                 uint64_t Units, bool Atomically) {
  // Several threads' large steps could overflow a digit together.
  const uint64_t Few = Atomically ? 0 : Units % SpillFrom;
  if (Few != 0) {
    addSecondDigits(Which, Address, secondDigitOf(Planes::own(Which), Address),
                    Steps * Few, Atomically);
    Marks::set(Address, Marks::Spilled);
  }
  if (Units != Few)
    addThirdDigits(Which, Address, Steps, (Units - Few) * Unit);
}

void Spills::addAccesses(uintptr_t Address, uint64_t Count) {
  if (Planes::ownEntryFor(detail::Plane::Read, Address) == 0)
    return;
  std::atomic_ref(ThirdDigits.at(Address).Starts)
      .fetch_add(Count, std::memory_order_relaxed);
  Marks::set(Address, Marks::SpilledTwice);
}

void Spills::addTo(WideCount *Sums, uintptr_t Begin, size_t Size,
                   unsigned Kinds) {
  if ((Kinds & Marks::Spilled) != 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane)
      addCells(Sums, secondDigitOf(Plane, Begin), Size, Plane, Unit);
  if ((Kinds & Marks::SpilledTwice) != 0)
    ThirdDigits.addTo(Sums, Begin, Size);
}

void Spills::clear(uintptr_t Begin, size_t Size, unsigned Kinds) {
  if ((Kinds & Marks::Spilled) != 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane) {
      Cell *First = secondDigitOf(Plane, Begin);
      Planes::zeroIfDirty(First, First + Size);
    }
  if ((Kinds & Marks::SpilledTwice) != 0)
    ThirdDigits.clear(Begin, Size);
}

} // namespace heapprof::rt
