//===- CardTable.cpp - Which parts of memory are in use -------------------===//

#include "runtime/support/CardTable.h"

#include <bit>

namespace heapprof::rt {

bool CardTable::setMark(uintptr_t Address, unsigned Mark) {
  // The deck comes first, so whoever sees the card's mark can rely on both.
  Leaf &Data = Map.findOrCreate(Address);
  if ((Data.decksAround(Address).load() & bitOfDeck(Address)) == 0)
    Data.decksAround(Address) |= bitOfDeck(Address);
  return (Data.card(Address).fetch_or(Mark) & Mark) == 0;
}

/// The first address of \p Range whose deck may have marks, or else its end.
uintptr_t CardTable::nextDeck(AddressRange Range) const {
  constexpr size_t BytesPerWord = DecksPerWord * DeckSize;
  for (uintptr_t Next = Range.Begin; Next < Range.End;) {
    Leaf *Data = Map.find(Next);
    const uint64_t Ahead =
        Data ? Data->decksAround(Next).load() & -bitOfDeck(Next) : 0;
    if (Ahead != 0)
      return std::clamp(alignDown(Next, BytesPerWord) +
                            (std::countr_zero(Ahead) * DeckSize),
                        Next, Range.End);
    Next = alignUp(Next + 1, Data ? BytesPerWord : RegionSize);
  }
  return Range.End;
}

uintptr_t CardTable::search(AddressRange Range) const {
  for (uintptr_t Next = Range.Begin;
       (Next = nextDeck({Next, Range.End})) != Range.End;) {
    Leaf &Data = *Map.find(Next);
    for (const uintptr_t End = std::min(Range.End, alignUp(Next + 1, DeckSize));
         Next < End; Next = alignUp(Next + 1, CardSize))
      if (Data.card(Next).load(std::memory_order_acquire) != 0)
        return Next;
  }
  return Range.End;
}

void CardTable::unmarkWithin(AddressRange Range) {
  if (Range.End - Range.Begin < CardSize)
    return;
  forEachMarked(Range, [&](AddressRange Part, unsigned Marks) {
    if (Part.End - Part.Begin == CardSize)
      unmark(Part.Begin, Marks);
  });
  tidy(Range);
}

void CardTable::tidy(AddressRange Range) {
  const uintptr_t End = alignDown(Range.End, DeckSize);
  for (uintptr_t Deck = alignUp(Range.Begin, DeckSize);
       (Deck = nextDeck({Deck, End})) != End; Deck += DeckSize)
    if (search({Deck, Deck + DeckSize}) == Deck + DeckSize)
      Map.find(Deck)->decksAround(Deck) &= ~bitOfDeck(Deck);
}

} // namespace heapprof::rt
