//===- CardTable.h - Which parts of memory are in use -----------*- C++ -*-===//
//
// As in a garbage collector, the address space is cut into *cards*, and each
// has a byte of marks. A table that is indexed by address marks the cards for
// which it has data. Going through a range then costs as much as was used of
// it, and not as much as it is long. For that, a *deck* of cards can be skipped
// at once.
//
// Marking is lock-free, and safe in a signal handler. It is a release, and
// finding a mark is an acquire, so whoever finds one may use the memory that
// the table had set up for the card.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_CARDTABLE_H
#define HEAPPROF_RUNTIME_SUPPORT_CARDTABLE_H

#include "runtime/os/Process.h"
#include "runtime/support/AddressMap.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace heapprof::rt {

class CardTable {
public:
  static constexpr size_t CardSize = 1024;

  void start() { Map.start(); }
  void clear() { Map.clear(); }

  /// The marks of the card that holds \p Address.
  unsigned at(uintptr_t Address) const {
    Leaf *Data = Map.find(Address);
    return Data ? Data->card(Address).load(std::memory_order_acquire) : 0;
  }

  /// Returns whether this call was the one that set \p Mark.
  bool mark(uintptr_t Address, unsigned Mark) {
    return (at(Address) & Mark) == 0 && setMark(Address, Mark);
  }

  /// The first address of \p Range that is on a marked card, or else its end.
  uintptr_t next(AddressRange Range) const {
    return Range.Begin == Range.End || at(Range.Begin) != 0 ? Range.Begin
                                                            : search(Range);
  }

  /// Calls \p Visit with each part of \p Range that is on a marked card, and
  /// with that card's marks.
  template <typename Visitor>
  void forEachMarked(AddressRange Range, Visitor Visit) const {
    while ((Range.Begin = next(Range)) != Range.End) {
      const uintptr_t End =
          std::min(Range.End, alignUp(Range.Begin + 1, CardSize));
      Visit(AddressRange{Range.Begin, End}, at(Range.Begin));
      Range.Begin = End;
    }
  }

  // These are for memory that no other thread may mark meanwhile.

  /// The card must be marked.
  void unmark(uintptr_t Address, unsigned Marks) {
    Map.find(Address)->card(Address).store(at(Address) & ~Marks,
                                           std::memory_order_relaxed);
  }
  /// Unmarks the cards that lie wholly in \p Range.
  void unmarkWithin(AddressRange Range);
  /// Lets later searches skip the decks in \p Range that have no marks left.
  void tidy(AddressRange Range);

private:
  static constexpr size_t DeckSize = 64 * CardSize;
  static constexpr size_t DecksPerWord = 64;

  struct Leaf {
    std::atomic<uint8_t> Cards[RegionSize / CardSize];
    /// A bit for each deck, which is set if any of its cards may be marked.
    std::atomic<uint64_t> Decks[RegionSize / DeckSize / DecksPerWord];

    std::atomic<uint8_t> &card(uintptr_t Address) {
      return Cards[Address % RegionSize / CardSize];
    }
    std::atomic<uint64_t> &decksAround(uintptr_t Address) {
      return Decks[Address % RegionSize / DeckSize / DecksPerWord];
    }
  };

  static uint64_t bitOfDeck(uintptr_t Address) {
    return uint64_t{1} << (Address / DeckSize % DecksPerWord);
  }

  bool setMark(uintptr_t Address, unsigned Mark);
  uintptr_t nextDeck(AddressRange Range) const;
  uintptr_t search(AddressRange Range) const;

  AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_CARDTABLE_H
