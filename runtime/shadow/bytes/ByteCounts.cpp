//===- ByteCounts.cpp - Counts the use of each byte -----------------------===//

#include "runtime/shadow/bytes/ByteCounts.h"

#include "runtime/shadow/bytes/ByteReader.h"
#include "runtime/shadow/bytes/Spans.h"
#include "runtime/shadow/bytes/Spills.h"

namespace heapprof::rt {

using arch::VectorSize;
using shadow::GranuleSize;

void ByteCounts::start() {
  Planes::start();
  GranuleFlags::start();
  Spills::start();
  Spans::start();
  PoolShares::start();
  Parked.start();
}

void ByteCounts::restartAfterFork() {
  Planes::restartAfterFork();
  GranuleFlags::clearAll();
  Spills::clearAll();
  Spans::clearAll();
  PoolShares::clearAll();
  Parked.clearAll();
  SpanBlockers &= HasPools;
}

/// Calls \p Visit with each part of a marked granule, and with its marks.
template <typename Visitor>
static void forEachMarkedPart(uintptr_t Begin, uintptr_t End, Visitor Visit) {
  while ((Begin = GranuleFlags::next(Begin, End)) != End) {
    const uintptr_t Stop = std::min(End, alignUp(Begin + 1, GranuleSize));
    Visit(Begin, Stop - Begin, GranuleFlags::kindsAt(Begin));
    Begin = Stop;
  }
}

void ByteCounts::clear(uintptr_t Begin, size_t Size) {
  const auto ClearPart = [](uintptr_t First, size_t Count, unsigned Kinds) {
    Spills::clear(First, Count, Kinds);
    if ((Kinds & GranuleFlags::Parked) != 0)
      Parked.clear(First, Count);
    // An object's slack begins within its last granule.
    if (Count != GranuleSize)
      return;
    if ((Kinds & GranuleFlags::Edge) != 0)
      Spans::clear(First);
    if ((Kinds & GranuleFlags::PoolShare) != 0)
      PoolShares::at(First) = {};
    GranuleFlags::clear(First);
  };
  Planes::prepare(Begin, Size);
  const uintptr_t End = alignUp(Begin + Size, GranuleSize);
  forEachMarkedPart(Begin, End, ClearPart);
  GranuleFlags::forgetCards({Begin, End});
}

void ByteCounts::wipe(uintptr_t Begin, size_t Size) {
  Planes::clear(Begin, Size);
  forEachMarkedPart(Begin, Begin + Size, Spills::clear);
}

void ByteCounts::park(uintptr_t Begin, size_t Size) {
  if ((SpanBlockers.load(std::memory_order_relaxed) & HasPools) == 0)
    SpanBlockers |= HasPools;
  Planes::cover(Begin, Size);
  const auto Keep = [](uintptr_t First, const WideCount *Counts, size_t Count) {
    for (size_t Index = 0; Index < Count; ++Index)
      if ((Counts[Index].Uses[0] | Counts[Index].Uses[1]) != 0) {
        Parked.at(First + Index) += Counts[Index];
        GranuleFlags::set(First + Index, GranuleFlags::Parked);
      }
  };
  const auto KeepSegment = [&](const ByteReader::Segment &Some) {
    Some.forEachWord([&](size_t Offset, const ByteReader::Word &Counts) {
      if (arch::isZero(Counts.Uses[0] | Counts.Uses[1]))
        return;
      WideCount Wide[VectorSize];
      for (size_t Index = 0; Index < VectorSize; ++Index)
        Wide[Index] = {{Counts.Uses[0][Index], Counts.Uses[1][Index]},
                       Counts.Starts[Index]};
      Keep(Some.Begin + Offset, Wide, VectorSize);
    });
  };
  ByteReader(Begin, ByteReader::Object::Pool).read(Size, KeepSegment, Keep);
  wipe(Begin, Size);
}

} // namespace heapprof::rt
