//===- ByteCounts.cpp - Counts the use of each byte -----------------------===//

#include "runtime/shadow/ByteCounts.h"

#include "runtime/shadow/ByteReader.h"
#include "runtime/shadow/Spans.h"
#include "runtime/shadow/Spills.h"

namespace heapprof::rt {

using platform::alignUp;
using platform::VectorSize;
using shadow::GranuleSize;

void ByteCounts::start() {
  Planes::start();
  Marks::start();
  Spills::start();
  Spans::start();
  Loans::start();
  Parked.start();
}

void ByteCounts::restartAfterFork() {
  Planes::restartAfterFork();
  Marks::clearAll();
  Spills::clearAll();
  Spans::clearAll();
  Loans::clearAll();
  Parked.clearAll();
  Cautions &= HasPools;
}

/// Calls \p Visit with each part of a marked granule, and with its marks.
template <typename Visitor>
static void forEachMarkedPart(uintptr_t Begin, uintptr_t End, Visitor Visit) {
  while ((Begin = Marks::next(Begin, End)) != End) {
    const uintptr_t Stop = std::min(End, alignUp(Begin + 1, GranuleSize));
    Visit(Begin, Stop - Begin, Marks::kindsAt(Begin));
    Begin = Stop;
  }
}

void ByteCounts::clear(uintptr_t Begin, size_t Size) {
  const auto ClearPart = [](uintptr_t First, size_t Count, unsigned Kinds) {
    Spills::clear(First, Count, Kinds);
    if ((Kinds & Marks::Parked) != 0)
      Parked.clear(First, Count);
    // An object's slack begins within its last granule.
    if (Count != GranuleSize)
      return;
    if ((Kinds & Marks::Edge) != 0)
      Spans::clear(First);
    if ((Kinds & Marks::Lent) != 0)
      Loans::at(First) = {};
    Marks::clear(First);
  };
  Planes::prepare(Begin, Size);
  const uintptr_t End = alignUp(Begin + Size, GranuleSize);
  forEachMarkedPart(Begin, End, ClearPart);
  Marks::forgetCards({Begin, End});
}

void ByteCounts::wipe(uintptr_t Begin, size_t Size) {
  Planes::clear(Begin, Size);
  forEachMarkedPart(Begin, Begin + Size, Spills::clear);
}

void ByteCounts::park(uintptr_t Begin, size_t Size) {
  if ((Cautions.load(std::memory_order_relaxed) & HasPools) == 0)
    Cautions |= HasPools;
  Planes::cover(Begin, Size);
  const auto Keep = [](uintptr_t First, const WideCount *Counts, size_t Count) {
    for (size_t Index = 0; Index < Count; ++Index)
      if ((Counts[Index].Uses[0] | Counts[Index].Uses[1]) != 0) {
        Parked.at(First + Index) += Counts[Index];
        Marks::set(First + Index, Marks::Parked);
      }
  };
  const auto KeepRun = [&](const ByteReader::Run &Some) {
    Some.forEachWord([&](size_t Offset, const ByteReader::Word &Counts) {
      if (platform::isZero(Counts.Uses[0] | Counts.Uses[1]))
        return;
      WideCount Wide[VectorSize];
      for (size_t Index = 0; Index < VectorSize; ++Index)
        Wide[Index] = {{Counts.Uses[0][Index], Counts.Uses[1][Index]},
                       Counts.Starts[Index]};
      Keep(Some.Begin + Offset, Wide, VectorSize);
    });
  };
  ByteReader(Begin, ByteReader::Object::Pool).read(Size, KeepRun, Keep);
  wipe(Begin, Size);
}

} // namespace heapprof::rt
