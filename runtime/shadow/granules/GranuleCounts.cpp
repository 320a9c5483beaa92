//===- GranuleCounts.cpp - Counts accesses, and reads the counts ----------===//

#include "runtime/shadow/granules/GranuleCounts.h"

#include "runtime/support/HashMap.h"

#include <iterator>

namespace heapprof::rt {

using arch::VectorSize;
using shadow::Armed;
using shadow::GranuleShift;
using shadow::GranuleSize;

std::span<std::atomic<uint64_t>>
GranuleCounts::carriesOf(AddressRange OnOneCard) {
  const auto [Begin, End] = OnOneCard;
  return {&Carries.findOrCreate(Begin).Counts[Begin % RegionSize / GranuleSize],
          (End - Begin) / GranuleSize};
}

void GranuleCounts::carry(uintptr_t Granule, uint64_t Count) {
  Counters.Cards.mark(Granule << GranuleShift, HasCarries);
  carriesOf(Granules{Granule, 1}.addresses())
      .front()
      .fetch_add(Count, std::memory_order_relaxed);
}

/// Returns the counter as it was.
shadow::Counter GranuleCounts::setArmed(uintptr_t Granule) {
  const uintptr_t Address = Granule << GranuleShift;
  Counters.armCard(Stripes::own(), Address);
  return std::atomic_ref(*Layout::at(Stripes::own(), Address))
      .fetch_or(Armed, std::memory_order_relaxed);
}

void GranuleCounts::arm(uintptr_t Granule, bool Overflowed) {
  setArmed(Granule);
  if (Overflowed)
    carry(Granule, Armed);
}

/// Threads that race on a counter can see one overflow several times, which
/// would invent counts. But data that changes hands can overflow at any
/// interval, so a carry is dropped only on proof of a race:
///
/// - another thread is still handling an overflow of the same counter; or
/// - a stale store has put the counter back to just before its overflow.
void GranuleCounts::armAfterRacyOverflow(uintptr_t Granule) {
  constexpr shadow::Counter NearlyFull = UINT16_MAX - 1024;
  constexpr unsigned ThreadBits = 64 - (arch::MaxAddressBits - GranuleShift);
  // An entry is the granule above a hash of the thread, which tells a thread's
  // own signal handler from a rival.
  static std::atomic<uint64_t> Handling[Stripes::MaxStripes][64];
  static thread_local char Identity;

  std::atomic<uint64_t> &Entry =
      Handling[Stripes::own()][mix(0, Granule) % std::size(Handling[0])];
  const uint64_t Own =
      (Granule << ThreadBits) |
      (mix(0, reinterpret_cast<uintptr_t>(&Identity)) >> (64 - ThreadBits));
  const uint64_t Other = Entry.exchange(Own);
  const bool HasRival = Other != Own && Other >> ThreadBits == Granule;
  if (setArmed(Granule) < NearlyFull && !HasRival)
    carry(Granule, Armed);
  Entry.store(0, std::memory_order_release);
}

void GranuleCounts::add(uintptr_t Granule, uint64_t Count) {
  if (Count == 0)
    return;
  const uintptr_t Address = Granule << GranuleShift;
  Counters.armCard(Stripes::own(), Address);
  const std::atomic_ref Counter(*Layout::at(Stripes::own(), Address));
  shadow::Counter Old = Counter.load(std::memory_order_relaxed);
  while (!Counter.compare_exchange_weak(Old, (Old + Count) | Armed,
                                        std::memory_order_relaxed)) {
  }
  if (const uint64_t Sum = (Old % Armed) + Count; Sum >= Armed)
    carry(Granule, alignDown(Sum, Armed));
}

uint64_t GranuleCounts::sumAny(Granules Range) {
  uint64_t Total = 0;
  const auto AddPart = [&](AddressRange Part, unsigned Marks) {
    if ((Marks & HasCarries) != 0)
      for (const std::atomic<uint64_t> &Count : carriesOf(Part))
        Total += Count.load(std::memory_order_relaxed);
    arch::Sums Sum = {};
    for (Marks &= ~HasCarries; Marks != 0; Marks &= Marks - 1) {
      const uint16_t *Next = Layout::at(std::countr_zero(Marks), Part.Begin);
      size_t Left = (Part.End - Part.Begin) / GranuleSize;
      for (; Left > VectorSize; Left -= VectorSize, Next += VectorSize)
        Sum += sumFirst(Next, VectorSize);
      Sum += sumFirst(Next, Left);
    }
    Total += arch::total(Sum);
  };
  Counters.Cards.forEachMarked(Range.addresses(), AddPart);
  return Total;
}

void GranuleCounts::clearAny(Granules Range) {
  Counters.clear(Range.addresses(), [](AddressRange Part, unsigned Marks) {
    if ((Marks & HasCarries) == 0)
      return;
    for (std::atomic<uint64_t> &Count : carriesOf(Part))
      if (Count.load(std::memory_order_relaxed) != 0)
        Count.store(0, std::memory_order_relaxed);
    if (Part.End - Part.Begin == CardTable::CardSize)
      Counters.Cards.unmark(Part.Begin, HasCarries);
  });
}

// The handlers behind EntryPoints.S.

extern "C" void heapprofArm(uintptr_t Granule, bool Overflowed) {
  TheStripes.notePlainUpdate();
  if (Overflowed && TheStripes.ownIsShared())
    GranuleCounts::armAfterRacyOverflow(Granule);
  else
    GranuleCounts::arm(Granule, Overflowed);
}

extern "C" void heapprofArmAtomic(uintptr_t Granule, bool Overflowed) {
  GranuleCounts::arm(Granule, Overflowed);
}

extern "C" void heapprofAdd(uintptr_t Granule, uint64_t Count) {
  GranuleCounts::add(Granule, Count);
}

} // namespace heapprof::rt
