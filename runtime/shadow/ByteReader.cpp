//===- ByteReader.cpp - Reads the counts of an object ---------------------===//

#include "runtime/shadow/ByteReader.h"

#include "runtime/shadow/Spans.h"
#include "runtime/shadow/Spills.h"

namespace heapprof::rt {

bool ByteReader::readMarked(size_t Size, WideCount *Counts) {
  unsigned Kinds = Marks::kindsAt(Next);
  if (Which == Object::Pool)
    Kinds &= ~(Marks::Edge | Marks::Parked);

  if ((Kinds & Marks::Edge) != 0 && Next % shadow::GranuleSize == 0)
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane) {
      const Spans::Edge &Each = Spans::at(Plane, Next);
      Levels[Plane % 2] += Each.Change;
      SpanAccesses += Each.Accesses;
    }
  if ((Kinds & ~Marks::Edge) == 0)
    return false;

  std::fill_n(Counts, Size, WideCount{{spansIn(0), spansIn(1)}, 0});
  for (size_t Plane = 0; Plane < Planes::size(); ++Plane)
    addCells(Counts, Planes::cellOf(Next) + (Plane * Planes::Distance), Size,
             Plane, /*Weight=*/1);
  Spills::addTo(Counts, Next, Size, Kinds);
  if ((Kinds & Marks::Parked) != 0)
    ByteCounts::Parked.addTo(Counts, Next, Size);
  return true;
}

} // namespace heapprof::rt
