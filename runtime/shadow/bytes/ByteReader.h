//===- ByteReader.h - Reads the counts of an object -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_BYTEREADER_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_BYTEREADER_H

#include "runtime/os/Process.h"
#include "runtime/shadow/bytes/ByteCounts.h"
#include "runtime/shadow/bytes/PoolShares.h"

#include <algorithm>

namespace heapprof::rt {

/// Goes through an object from its start, and sums up all stripes.
class ByteReader {
public:
  /// The spans, poolShare and parked counts in a pool object are its arena's.
  enum class Object : bool { Heap, Pool };

  /// What the cells of some bytes have counted. It is 0 past the end of a
  /// segment.
  struct Word {
    static constexpr uint16_t Max = 2 * UINT8_MAX * Planes::NumStripes;

    /// By detail::Plane.
    arch::Vector Uses[2];
    arch::Vector Starts;
  };

  static constexpr size_t MaxSegmentSize = size_t{256} << 10;

  /// Bytes of which none has spilled, and which the same spans have used.
  struct Segment {
    uintptr_t Begin;
    /// Not 0, and at most MaxSegmentSize if it has cells.
    size_t Size;
    /// How many spans that is, by detail::Plane.
    uint64_t Spans[2];
    /// False if their cells are all 0, or are a pool object's.
    bool HasCells;

    /// Calls \p Visit with the offset of each Word in turn, if it has cells.
    template <typename Visitor>
    [[gnu::always_inline]] void forEachWord(Visitor Visit) const {
      using arch::VectorSize;
      if (!HasCells)
        return;
      const Cell *Cells = Planes::cellOf(Begin);
      const size_t NumPlanes = Planes::size();
      size_t Offset = 0;
      for (; Size - Offset > VectorSize; Offset += VectorSize)
        Visit(Offset, readWord(Cells + Offset, NumPlanes, ~arch::Vector{}));
      Visit(Offset, readWord(Cells + Offset, NumPlanes,
                             arch::firstLanes(Size - Offset)));
    }
  };

  ByteReader(uintptr_t Begin, Object Which) : Next(Begin), Which(Which) {}

  struct PoolObject : AddressRange {
    /// What it adds to PoolShare::Bytes.
    uint64_t Bytes = 0;
  };
  /// Returns the live pool object that begins first in a range, or else an
  /// empty one at its end.
  using PoolFinder = PoolObject (*)(AddressRange);

  /// Leaves out what is counted for the pool objects within the first \p Size
  /// bytes. Call it before reading.
  void leaveOut(PoolFinder Finder, size_t Size);

  /// Reads the next \p Size bytes. Calls \p VisitSegment with each Segment of
  /// them, and
  /// \p VisitWide with the address, the counts and the number of any others.
  template <typename RunVisitor, typename WideVisitor>
  [[gnu::always_inline]] void read(size_t Size, RunVisitor VisitSegment,
                                   WideVisitor VisitWide) {
    using shadow::GranuleSize;
    const uintptr_t End = Next + Size;
    // A small object is taken to be in use throughout.
    Cards Ahead = {Size <= CardTable::CardSize ? End : Next, true};
    while (Next != End) {
      if (Next == Ahead.End) [[unlikely]]
        Ahead = cardsAhead(End);
      if (Next == Border) [[unlikely]]
        crossBorder();
      const uintptr_t Limit = std::min(Ahead.End, Border);
      uintptr_t Stop = GranuleFlags::next(Next, Limit);
      if (Stop == Next) [[unlikely]] {
        Stop = std::min(Limit, alignUp(Next + 1, GranuleSize));
        if (WideCount Counts[GranuleSize]; readMarked(Stop - Next, Counts)) {
          VisitWide(Next, Counts, Stop - Next);
          Next = Stop;
          continue;
        }
        Stop = GranuleFlags::next(Stop, Limit);
      }
      VisitSegment(Segment{Next,
                           Stop - Next,
                           {spansIn(0), spansIn(1)},
                           Ahead.AreInUse && !InPoolObject});
      Next = Stop;
    }
  }

  uintptr_t position() const { return Next; }
  /// The accesses of the spans that began in what has been read.
  uint64_t spanAccesses() const { return SpanAccesses; }
  /// What pool objects, ended or left out, have taken from it.
  PoolShare poolShare() const { return Taken; }

private:
  /// Bytes from Next on, whose cards are all marked or all unmarked.
  struct Cards {
    uintptr_t End;
    bool AreInUse;
  };

  [[gnu::always_inline]] static Word
  readWord(const Cell *Cells, size_t NumPlanes, arch::Vector Mask) {
    using arch::vectorAt;
    Mask &= CountBits;
    arch::Vector Whole[2];
    arch::Vector Starts[2];
    for (size_t Plane = 0; Plane < 2; ++Plane) {
      Whole[Plane] = vectorAt(Cells + (Plane * Planes::Distance)) & Mask;
      Starts[Plane] = Whole[Plane] >> 8;
    }
#pragma clang loop unroll(disable)
    for (size_t Reads = 2; Reads < NumPlanes; Reads += 2)
      for (size_t Plane = 0; Plane < 2; ++Plane) {
        const arch::Vector More =
            vectorAt(Cells + ((Reads + Plane) * Planes::Distance)) & Mask;
        Whole[Plane] += More;
        Starts[Plane] += More >> 8;
      }
    // Whole has each start 256 times.
    return {{Whole[0] - (Starts[0] * 255), Whole[1] - (Starts[1] * 255)},
            Starts[0] + Starts[1]};
  }

  Cards cardsAhead(uintptr_t End) const;
  void crossBorder();

  /// Takes in the granule's edges and poolShare. Fills \p Counts, unless a
  /// Segment will do.
  bool readMarked(size_t Size, WideCount *Counts);

  /// A span that began before the object has only its end in it.
  uint64_t spansIn(size_t Plane) const {
    return static_cast<int64_t>(Levels[Plane]) < 0 ? 0 : Levels[Plane];
  }

  uintptr_t Next;
  Object Which;
  uint64_t Levels[2] = {};
  uint64_t SpanAccesses = 0;
  PoolShare Taken = {};

  /// Where InPoolObject may change next.
  uintptr_t Border = UINTPTR_MAX;
  bool InPoolObject = false;
  struct {
    PoolFinder Find;
    uintptr_t End;
    /// The first that has not been reached.
    PoolObject Upcoming;
  } Pools = {};
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_BYTEREADER_H
