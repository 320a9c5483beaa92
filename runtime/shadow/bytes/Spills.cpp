//===- Spills.cpp - What does not fit in the cells ------------------------===//

#include "runtime/shadow/bytes/Spills.h"

#include "runtime/os/Signals.h"
#include "runtime/shadow/bytes/GranuleFlags.h"

#include <span>

namespace heapprof::rt {

constexpr uint64_t EachCount = 0x0101010101010101U;
/// The top bits of a quad. Second digits are not armed, but full at that bit.
constexpr uint64_t TopBits = detail::Armed * EachCount;
constexpr uint64_t UnitBits = Spills::Unit * EachCount;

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

/// Replaces a quad by what \p Change makes of it, and returns it as it was. A
/// signal handler cannot come between, nor can a thread if \p Atomically.
template <typename Function>
static uint64_t changeQuad(Cell *First, bool Atomically, Function Change) {
  auto &Quad = *reinterpret_cast<uint64_t *>(First);
  uint64_t Old = __atomic_load_n(&Quad, __ATOMIC_RELAXED);
  while (!(Atomically ? std::atomic_ref(Quad).compare_exchange_weak(
                            Old, Change(Old), std::memory_order_relaxed)
                      : arch::exchangeInOneStep(Quad, Old, Change(Old)))) {
  }
  return Old;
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
  GranuleFlags::set(Address, GranuleFlags::SpilledTwice);
}

/// \p Steps are below detail::Armed. The caller marks the granule.
[[gnu::always_inline]] static inline void
addToSecondDigits(detail::Plane Which, uintptr_t Address, Cell *Digits,
                  uint64_t Steps, bool Atomically) {
  const uint64_t Old = changeQuad(Digits, Atomically, [&](uint64_t Quad) {
    return (Quad + Steps) & ~TopBits;
  });
  if (const uint64_t Full = (Old + Steps) & TopBits) [[unlikely]]
    addThirdDigits(Which, Address, Full / detail::Armed,
                   uint64_t{detail::Armed} * Spills::Unit);
}

static void addSecondDigits(detail::Plane Which, uintptr_t Address,
                            uint64_t Steps, bool Atomically) {
  addToSecondDigits(Which, Address, secondDigitOf(Planes::own(Which), Address),
                    Steps, Atomically);
  GranuleFlags::set(Address, GranuleFlags::Spilled);
}

bool Spills::addToQuad(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                       bool Atomically) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Address);
  if (Entry == 0 || Address >> arch::MaxAddressBits != 0)
    return false;
  Planes::armCard(Which, Address);
  const auto Sums = [&](uint64_t Quad) { return (Quad & ~TopBits) + Steps; };
  const uint64_t Full =
      TopBits &
      Sums(changeQuad(cellAt(Entry, Address), Atomically,
                      [&](uint64_t Quad) { return Sums(Quad) | TopBits; }));
  if (Full != 0)
    addSecondDigits(Which, Address, Full / Unit, Atomically);
  return Full != 0;
}

static void takeFromGranule(detail::Plane Which, Cell *Cells,
                            uintptr_t Address) {
  using arch::vectorAt;
  static_assert(2 * arch::VectorSize == shadow::GranuleSize);
  if (arch::isZero((vectorAt(Cells) | vectorAt(Cells + arch::VectorSize)) &
                   static_cast<uint16_t>(UnitBits)))
    return;

  Cell *Digits = secondDigitOf(Planes::own(Which), Address);
  GranuleFlags::set(Address, GranuleFlags::Spilled);
  for (size_t Index = 0; Index < shadow::GranuleSize; Index += QuadSize) {
    const uint64_t Old =
        changeQuad(Cells + Index, /*Atomically=*/false,
                   [](uint64_t Quad) { return Quad & ~UnitBits; });
    addToSecondDigits(Which, Address + Index, Digits + Index,
                      (Old & UnitBits) / Spills::Unit, /*Atomically=*/false);
  }
}

void Spills::takeHalfFull(detail::Plane Which, AddressRange Range) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Range.Begin);
  // The code that a signal interrupted may be about to store cells that it has
  // loaded, so a handler must spill no others than its own.
  if (Entry == 0 || os::InSignalHandler::isActive())
    return;
  // Another thread might be clearing the cells of the next object.
  const size_t Reach = TheStripes.size() == 1
                           ? arch::CacheLineSize / sizeof(Cell)
                           : shadow::GranuleSize;
  for (uintptr_t Address = alignDown(Range.Begin, Reach),
                 End = alignUp(Range.End, Reach);
       Address != End; Address += shadow::GranuleSize)
    takeFromGranule(Which, cellAt(Entry, Address), Address);
}

void Spills::add(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                 uint64_t Units, bool Atomically) {
  const uint64_t Few = Units % detail::Armed;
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
  GranuleFlags::set(Address, GranuleFlags::SpilledTwice);
}

void Spills::addTo(WideCount *Sums, uintptr_t Begin, size_t Size,
                   unsigned Kinds) {
  if ((Kinds & GranuleFlags::Spilled) != 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane)
      addCells(Sums, secondDigitOf(Plane, Begin), Size, Plane, Unit);
  if ((Kinds & GranuleFlags::SpilledTwice) != 0)
    ThirdDigits.addTo(Sums, Begin, Size);
}

void Spills::clear(uintptr_t Begin, size_t Size, unsigned Kinds) {
  if ((Kinds & GranuleFlags::Spilled) != 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane)
      // Writing a clean digit would make its page real.
      for (Cell &Digit : std::span(secondDigitOf(Plane, Begin), Size))
        if (Digit != 0)
          Digit = 0;
  if ((Kinds & GranuleFlags::SpilledTwice) != 0)
    ThirdDigits.clear(Begin, Size);
}

} // namespace heapprof::rt
