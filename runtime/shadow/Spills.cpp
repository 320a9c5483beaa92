//===- Spills.cpp - What does not fit in the cells ------------------------===//

#include "runtime/shadow/Spills.h"

#include "runtime/shadow/Marks.h"

#include <utility>

namespace heapprof::rt {

using detail::SpillFrom;

namespace {
struct Leaf {
  /// The spare ones keep the planes out of each other's cache sets.
  Cell ByPlane[2 * Planes::NumStripes][RegionSize + 1152];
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
  Quad *Counts = reinterpret_cast<Quad *>(First);
  return Bits &
         (Atomically ? __atomic_fetch_and(Counts, ~Bits, __ATOMIC_RELAXED)
                     : std::exchange(*Counts, *Counts & ~Bits));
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

/// Carries over from a quad of second digits.
static void carry(detail::Plane Which, uintptr_t Address, Cell *First,
                  bool Atomically) {
  if (const uint64_t Full = takeBits(First, SpillBits, Atomically))
    addThirdDigits(Which, Address, Full / SpillFrom,
                   uint64_t{SpillFrom} * Spills::Unit);
}

static void addSecondDigits(detail::Plane Which, uintptr_t Address,
                            uint64_t Steps, bool Atomically) {
  Cell *First = secondDigitOf(Planes::own(Which), Address);
  if (isFull(addToQuad(First, Steps, Atomically)))
    carry(Which, Address, First, Atomically);
  Marks::set(Address, Marks::Spilled);
}

static void takeAtomically(detail::Plane Which, uintptr_t Entry,
                           uintptr_t Begin, uintptr_t End) {
  for (Begin = platform::alignDown(Begin, QuadSize); Begin < End;
       Begin += QuadSize)
    if (Cell *First = cellAt(Entry, Begin);
        isFull(*reinterpret_cast<Quad *>(First)))
      addSecondDigits(Which, Begin,
                      takeBits(First, UnitBits, /*Atomically=*/true) /
                          Spills::Unit,
                      /*Atomically=*/true);
}

static void takeFromGranule(detail::Plane Which, Cell *Cells,
                            uintptr_t Address) {
  using platform::vectorAt;
  using platform::VectorSize;
  const platform::Vector Units[] = {vectorAt(Cells) & uint16_t(UnitBits),
                                    vectorAt(Cells + VectorSize) &
                                        uint16_t(UnitBits)};
  static_assert(std::size(Units) * VectorSize == shadow::GranuleSize);
  if (platform::isZero(Units[0] | Units[1]))
    return;

  Cell *Digits = secondDigitOf(Planes::own(Which), Address);
  if (Marks::set(Address, Marks::Spilled))
    platform::touch(*reinterpret_cast<uint32_t *>(Digits));
  platform::Vector Sums = {};
  for (size_t Half = 0; Half < 2; ++Half) {
    vectorAt(Cells + (Half * VectorSize)) ^= Units[Half];
    Sums |= vectorAt(Digits + (Half * VectorSize)) +=
        Units[Half] / Spills::Unit;
  }
  if (platform::hasTopBit(Sums)) [[unlikely]]
    for (size_t Index = 0; Index < shadow::GranuleSize; Index += QuadSize)
      carry(Which, Address + Index, Digits + Index, /*Atomically=*/false);
}

void Spills::take(detail::Plane Which, uintptr_t Begin, size_t Size,
                  bool Atomically) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Begin);
  if (Entry == 0)
    return;
  if (Atomically) {
    takeAtomically(Which, Entry, Begin, Begin + Size);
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
  if (Few != 0)
    addSecondDigits(Which, Address, Steps * Few, Atomically);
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
