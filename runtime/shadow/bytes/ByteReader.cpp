//===- ByteReader.cpp - Reads the counts of an object ---------------------===//

#include "runtime/shadow/bytes/ByteReader.h"

#include "runtime/shadow/bytes/Spans.h"
#include "runtime/shadow/bytes/Spills.h"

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
          [&](const ByteReader::Segment &Some) {
            Some.forEachWord([&](size_t, const ByteReader::Word &Counts) {
              Sum += arch::total(arch::sumPairs(Counts.Starts));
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
  End = std::min(End, Next + MaxSegmentSize);
  do
    Stop = alignUp(Stop + 1, CardTable::CardSize);
  while (Stop < End && Planes::cards().at(Stop) != 0);
  return {std::min(Stop, End), /*AreInUse=*/true};
}

void ByteReader::crossBorder() {
  // The objects may touch or overlap.
  for (auto &Each = Pools.Upcoming;
       Each.Begin <= Border && Each.Begin < Pools.End;
       Each = Pools.Find({Each.Begin + 1, Pools.End})) {
    Border = std::max(Border, std::min(Each.End, Pools.End));
    Taken.Bytes += Each.Bytes;
  }
  InPoolObject = Border != Next;
  if (InPoolObject)
    Taken.Accesses += accessesIn(Next, Border);
  else
    Border = Pools.Upcoming.Begin;
}

bool ByteReader::readMarked(size_t Size, WideCount *Counts) {
  constexpr unsigned OfGranule = GranuleFlags::Edge | GranuleFlags::PoolShare;
  unsigned Kinds = GranuleFlags::kindsAt(Next);
  if (Which == Object::Pool)
    Kinds &= ~(OfGranule | GranuleFlags::Parked);
  if (InPoolObject)
    Kinds &= OfGranule | GranuleFlags::Parked;
  if (Next % shadow::GranuleSize != 0)
    Kinds &= ~OfGranule;

  if ((Kinds & GranuleFlags::PoolShare) != 0)
    Taken += PoolShares::at(Next);
  if ((Kinds & GranuleFlags::Edge) != 0) {
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane) {
      const Spans::Edge &Each = Spans::at(Plane, Next);
      Levels[Plane % 2] += Each.Change;
      SpanAccesses += Each.Accesses;
    }
    // Having seen the start of a span, this must see its end; see Spans::add.
    std::atomic_thread_fence(std::memory_order_acquire);
  }
  if ((Kinds & ~OfGranule) == 0)
    return false;

  std::fill_n(Counts, Size, WideCount{{spansIn(0), spansIn(1)}, 0});
  for (size_t Plane = 0; Plane < Planes::size() && !InPoolObject; ++Plane)
    addCells(Counts, Planes::cellOf(Next) + (Plane * Planes::Distance), Size,
             Plane, /*Weight=*/1);
  Spills::addTo(Counts, Next, Size, Kinds);
  if ((Kinds & GranuleFlags::Parked) != 0)
    ByteCounts::Parked.addTo(Counts, Next, Size);
  return true;
}

} // namespace heapprof::rt
