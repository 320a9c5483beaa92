//===- ByteReader.cpp - Reads the counts of an object ---------------------===//

#include "runtime/shadow/ByteReader.h"

#include "runtime/shadow/Spans.h"
#include "runtime/shadow/Spills.h"

namespace heapprof::rt {

void ByteReader::leaveOut(PoolFinder Finder, size_t Size) {
  // A pool object must not find itself.
  const uintptr_t First = Which == Object::Pool && Size != 0 ? Next + 1 : Next;
  Pools = {Finder, Next + Size, Finder({First, Next + Size})};
  Border = Pools.Upcoming.Begin;
}

static uint64_t accessesIn(uintptr_t Begin, uintptr_t End) {
  uint64_t Sum = 0;
  ByteReader(Begin, ByteReader::Object::Pool)
      .read(
          End - Begin,
          [&](const ByteReader::Run &Some) {
            Some.forEachWord([&](size_t, const ByteReader::Word &Counts) {
              Sum += platform::total(platform::sumPairs(Counts.Starts));
            });
          },
          [&](uintptr_t, const WideCount *Counts, size_t Size) {
            for (size_t Index = 0; Index < Size; ++Index)
              Sum += Counts[Index].Starts;
          });
  return Sum;
}

ByteReader::Cards ByteReader::cardsAhead(uintptr_t End) const {
  uintptr_t Stop = Planes::cards().next({Next, End});
  if (Stop != Next)
    return {Stop, /*AreInUse=*/false};
  End = std::min(End, Next + MaxRunSize);
  do
    Stop = platform::alignUp(Stop + 1, CardTable::CardSize);
  while (Stop < End && Planes::cards().at(Stop) != 0);
  return {std::min(Stop, End), /*AreInUse=*/true};
}

void ByteReader::crossBorder() {
  // The objects may touch or overlap.
  for (auto &Each = Pools.Upcoming;
       Each.Begin <= Border && Each.Begin < Pools.End;
       Each = Pools.Find({Each.Begin + 1, Pools.End})) {
    Border = std::max(Border, std::min(Each.End, Pools.End));
    Lent.Bytes += Each.Bytes;
  }
  IsLent = Border != Next;
  if (IsLent)
    Lent.Accesses += accessesIn(Next, Border);
  else
    Border = Pools.Upcoming.Begin;
}

bool ByteReader::readMarked(size_t Size, WideCount *Counts) {
  constexpr unsigned OfGranule = Marks::Edge | Marks::Lent;
  unsigned Kinds = Marks::kindsAt(Next);
  if (Which == Object::Pool)
    Kinds &= ~(OfGranule | Marks::Parked);
  if (IsLent)
    Kinds &= OfGranule | Marks::Parked;
  if (Next % shadow::GranuleSize != 0)
    Kinds &= ~OfGranule;

  if ((Kinds & Marks::Lent) != 0)
    Lent += Loans::at(Next);
  if ((Kinds & Marks::Edge) != 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane) {
      const Spans::Edge &Each = Spans::at(Plane, Next);
      Levels[Plane % 2] += Each.Change;
      SpanAccesses += Each.Accesses;
    }
  if ((Kinds & ~OfGranule) == 0)
    return false;

  std::fill_n(Counts, Size, WideCount{{spansIn(0), spansIn(1)}, 0});
  for (size_t Plane = 0; Plane < Planes::size() && !IsLent; ++Plane)
    addCells(Counts, Planes::cellOf(Next) + (Plane * Planes::Distance), Size,
             Plane, /*Weight=*/1);
  Spills::addTo(Counts, Next, Size, Kinds);
  if ((Kinds & Marks::Parked) != 0)
    ByteCounts::Parked.addTo(Counts, Next, Size);
  return true;
}

} // namespace heapprof::rt
