//===- Arming.h - Keeps track of the counters in use ------------*- C++ -*-===//
//
// Both kinds of counter, those of granules and those of bytes, call the runtime
// when they are used unarmed. It then marks their card, and arms all counters
// on it. That gives the invariant that reading and clearing rely on:
//
//     On a card without a table's mark, all of that table's counters are 0.
//
// The exception is the one whose update is about to call the runtime. So a
// block costs as much as was used of it, however large it is, with no help from
// the kernel. Being armed does not change what a counter stands for.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_ARMING_H
#define HEAPPROF_RUNTIME_SHADOW_ARMING_H

#include "runtime/arch/Vector.h"
#include "runtime/os/Memory.h"
#include "runtime/support/CardTable.h"

#include <atomic>
#include <bit>

namespace heapprof::rt {

/// \p Layout describes up to 8 tables of 16-bit counters:
///
///     NumTables
///     BytesPerCounter       of the program's memory
///     Armed                 the bits that arm a counter
///     at(Table, Address)    the counter of an address
///
/// Table N has bit N of each card's marks.
template <typename Layout> class Arming {
public:
  CardTable Cards;

  /// Marks the card of \p Address, and arms its counters unless that has been
  /// done. Another thread may still be at it when this returns.
  ///
  /// The changes are atomic even in a table that one thread has to itself. A
  /// signal handler, or a thread that has just started, may count meanwhile.
  void armCard(unsigned Table, uintptr_t Address) {
    if (!Cards.mark(Address, 1U << Table))
      return;
    // Whoever counts in an armed counter leaves the mark to this thread.
    std::atomic_thread_fence(std::memory_order_release);
    uint16_t *Next = Layout::at(Table, alignDown(Address, CardSize));
    for (uint16_t *const End = Next + CountersPerCard; Next != End;
         Next += sizeof(uint64_t) / sizeof *Next)
      __atomic_fetch_or(reinterpret_cast<uint64_t *>(Next),
                        Layout::Armed * 0x0001000100010001U, __ATOMIC_RELAXED);
  }

  /// Sets the counts of \p Part, which is on one card, to 0 in the \p Tables
  /// that the card is marked for. If \p MayDisarm and the whole card has gone
  /// unused since the last time, it loses its mark.
  void clearPart(AddressRange Part, unsigned Tables, bool MayDisarm) {
    const size_t Count = (Part.End - Part.Begin) / Layout::BytesPerCounter;
    for (Tables &= AllTables; Tables != 0; Tables &= Tables - 1) {
      const unsigned Table = std::countr_zero(Tables);
      uint16_t *First = Layout::at(Table, Part.Begin);
      if (clearCounts(First, Count) || !MayDisarm || Count != CountersPerCard)
        continue;
      disarm(First, First + Count);
      Cards.unmark(Part.Begin, 1U << Table);
    }
  }

  /// The same for any range. Also calls \p Visit with each part and its marks.
  template <typename Visitor> void clear(AddressRange Range, Visitor Visit) {
    // Arming a card again costs more than a smaller object could save.
    const bool MayDisarm = Range.End - Range.Begin >= 8 * CardSize;
    Cards.forEachMarked(Range, [&](AddressRange Part, unsigned Marks) {
      clearPart(Part, Marks, MayDisarm);
      Visit(Part, Marks);
    });
    if (MayDisarm)
      Cards.tidy(Range);
  }

  /// The counters of a smaller object are never worth giving back.
  static constexpr size_t ReleaseFrom =
      (size_t{256} << 10) / sizeof(uint16_t) * Layout::BytesPerCounter;

  /// Gives back the memory of the counters of a large object that has ended, if
  /// enough of them were used to be worth a system call.
  void release(AddressRange Range) {
    constexpr size_t ManyCards = 64;
    // Cards that have lost their marks keep their memory.
    constexpr size_t AlwaysFrom = size_t{32} << 20;
    Range = {alignUp(Range.Begin, CardSize), alignDown(Range.End, CardSize)};
    size_t NumCards = 0;
    unsigned Tables = 0;
    Cards.forEachMarked(Range, [&](AddressRange, unsigned Marks) {
      ++NumCards;
      Tables |= Marks & AllTables;
    });
    if (NumCards < ManyCards && Range.End - Range.Begin < AlwaysFrom)
      return;
    for (; Tables != 0; Tables &= Tables - 1) {
      const unsigned Table = std::countr_zero(Tables);
      releaseCounters(Layout::at(Table, Range.Begin),
                      Layout::at(Table, Range.End));
    }
    Cards.forEachMarked(Range, [&](AddressRange Part, unsigned) {
      Cards.unmark(Part.Begin, AllTables);
    });
    Cards.tidy(Range);
  }

private:
  static constexpr size_t CardSize = CardTable::CardSize;
  static constexpr size_t CountersPerCard = CardSize / Layout::BytesPerCounter;
  static constexpr size_t VectorSize = arch::VectorSize;
  static constexpr unsigned AllTables = (1U << Layout::NumTables) - 1;

  static void disarm(uint16_t *Next, const uint16_t *End) {
    for (; Next != End; Next += VectorSize)
      if (!arch::isZero(arch::vectorAt(Next)))
        arch::vectorAt(Next) = arch::Vector{};
  }

  /// The counters must take more than a page.
  static void releaseCounters(uint16_t *First, uint16_t *End) {
    const auto From =
        alignUp(reinterpret_cast<uintptr_t>(First), os::pageSize());
    const auto To = alignDown(reinterpret_cast<uintptr_t>(End), os::pageSize());
    disarm(First, reinterpret_cast<uint16_t *>(From));
    os::releasePages(reinterpret_cast<void *>(From), To - From);
    disarm(reinterpret_cast<uint16_t *>(To), End);
  }

  /// Returns whether any was not 0. It writes no counter outside the range,
  /// where other threads may be counting, and as few within it as it can.
  static bool clearCounts(uint16_t *Next, size_t Count) {
    using arch::Vector;
    constexpr uint16_t CountBits = ~Layout::Armed & UINT16_MAX;
    bool Any = false;
    for (; Count >= VectorSize; Count -= VectorSize, Next += VectorSize)
      if (!arch::isZero(arch::vectorAt(Next) & CountBits)) {
        arch::vectorAt(Next) = Vector{} | Layout::Armed;
        Any = true;
      }
    if (Count == 0 || arch::isZero(arch::vectorAt(Next) & CountBits &
                                   arch::firstLanes(Count)))
      return Any;
    arch::fillLanes(Next, Count, Layout::Armed);
    return true;
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_ARMING_H
