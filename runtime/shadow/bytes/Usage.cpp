//===- Usage.cpp - Which bytes of some objects were used ------------------===//

#include "runtime/shadow/bytes/Usage.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace heapprof::rt {

using Form = detail::Type::Shape;
using arch::Vector;
using arch::VectorSize;

/// The period of an object that is no array.
constexpr size_t NoPeriod = SIZE_MAX;

static uint32_t numOffsetsOf(const detail::Type *Shape) {
  if (!Shape)
    return detail::MaxUntypedOffsets;
  // The first part of each of several elements is more than can be picked out.
  if (Shape->Form == Form::Array && Shape->Size > detail::MaxTypedOffsets)
    return 0;
  return std::min(Shape->Size, detail::MaxTypedOffsets);
}

/// After how many bytes the offsets of an array begin again. For small elements
/// that is a whole number of words, so that no two additions partly overlap.
static uint32_t periodOf(uint32_t ElementSize) {
  constexpr uint32_t SmallElement = 128;
  if (ElementSize > SmallElement)
    return ElementSize;
  // This is std::lcm, without its division.
  return (ElementSize * VectorSize) >>
         std::countr_zero(ElementSize | VectorSize);
}

/// Adds up one part of an object.
class Usage::Adder {
public:
  Adder(Usage &Sum, AddressRange Part, size_t NumOffsets, size_t Period,
        Arena &Memory)
      : Sum(Sum), Origin(Part.Begin),
        NumOffsets(std::min(NumOffsets, Part.End - Part.Begin)), Period(Period),
        Memory(Memory) {}

  [[gnu::always_inline]] void add(const ByteReader::Segment &Some) {
    const bool HasSpans = (Some.Spans[0] | Some.Spans[1]) != 0;
    if (!Some.HasCells && !HasSpans)
      return;
    reserveFrom(Some.Begin);
    arch::Sums Uses[2] = {};
    arch::Sums Starts = {};
    // These count down, since a lane that is true is -1.
    Vector EverRead = {};
    Vector Touched = {};
    if (Some.HasCells)
      Sum.makeRoomInRecent((Some.Size / VectorSize) + 1);
    uint32_t *const Recent[] = {Sum.Recent, Sum.Recent + Sum.Capacity};
    Some.forEachWord(
        [&, Offset = offsetOf(Some.Begin), NumOffsets = NumOffsets,
         Period = Period](size_t, const ByteReader::Word &Counts)
            __attribute__((always_inline)) mutable {
              Starts += arch::sumPairs(Counts.Starts);
              EverRead += ~arch::zeroLanes(Counts.Uses[0]);
              Touched += ~arch::zeroLanes(Counts.Uses[0] | Counts.Uses[1]);
              for (size_t Plane = 0; Plane < 2; ++Plane) {
                Uses[Plane] += arch::sumPairs(Counts.Uses[Plane]);
                if (Offset < NumOffsets)
                  arch::addTo(Recent[Plane] + Offset, Counts.Uses[Plane]);
              }
              Offset += VectorSize;
              Offset -= Offset >= Period ? Period : 0;
            });

    static_assert(ByteReader::MaxSegmentSize / VectorSize <= -INT16_MIN);
    uint64_t NumRead = -arch::total(arch::sumPairs(EverRead));
    uint64_t NumTouched = -arch::total(arch::sumPairs(Touched));
    if (HasSpans) [[unlikely]] {
      addSpans(Some);
      NumTouched = Some.Size;
      NumRead = Some.Spans[0] != 0 ? Some.Size : NumRead;
    }
    Accesses += arch::total(Starts);
    Sum.Totals.Read += arch::total(Uses[0]);
    Sum.Totals.Written += arch::total(Uses[1]);
    Sum.Totals.Touched += NumTouched;
    Sum.Totals.OnlyWritten += NumTouched - NumRead;
  }

  [[gnu::noinline]] void add(uintptr_t Begin, const WideCount *Counts,
                             size_t Size) {
    reserveFrom(Begin);
    raw::ByteTotals Totals = Sum.Totals;
    uint64_t Starts = 0;
    for (size_t Index = 0, Offset = offsetOf(Begin); Index < Size; ++Index) {
      const auto [Reads, Writes] = Counts[Index].Uses;
      Starts += Counts[Index].Starts;
      Totals.Read += Reads;
      Totals.Written += Writes;
      Totals.Touched += (Reads | Writes) != 0;
      Totals.OnlyWritten += Reads == 0 && Writes != 0;
      addAt(Offset, Reads, Writes);
      Offset = Offset + 1 == Period ? 0 : Offset + 1;
    }
    Sum.Totals = Totals;
    Accesses += Starts;
  }

  uint64_t accesses() const { return Accesses; }

private:
  size_t offsetOf(uintptr_t Address) const {
    return Address - Origin < Period ? Address - Origin
                                     : (Address - Origin) % Period;
  }

  /// Makes room for the offsets, unless none is counted from \p Address on.
  void reserveFrom(uintptr_t Address) {
    if (Period != NoPeriod || Address - Origin < NumOffsets)
      Sum.reserve(NumOffsets + VectorSize, Memory);
  }

  void addAt(size_t Offset, uint64_t Reads, uint64_t Writes) {
    if (Offset >= NumOffsets)
      return;
    Sum.Settled[Offset] += Reads;
    Sum.Settled[Sum.Capacity + Offset] += Writes;
  }

  [[gnu::noinline]] void addSpans(ByteReader::Segment Some) {
    const auto [Reads, Writes] = Some.Spans;
    Sum.Totals.Read += Reads * Some.Size;
    Sum.Totals.Written += Writes * Some.Size;
    const auto Add = [&](size_t From, size_t To, uint64_t Times) {
      for (To = std::min(To, NumOffsets); From < To; ++From)
        addAt(From, Reads * Times, Writes * Times);
    };
    const size_t Begin = offsetOf(Some.Begin);
    const size_t End = Begin + (Some.Size % Period);
    if (Some.Size >= Period)
      Add(0, Period, Some.Size / Period);
    Add(Begin, End, 1);
    if (End > Period)
      Add(0, End - Period, 1);
  }

  Usage &Sum;
  uintptr_t Origin;
  /// No more than Period.
  size_t NumOffsets;
  size_t Period;
  Arena &Memory;
  uint64_t Accesses = 0;
};

void Usage::grow(uint32_t Count, Arena &Memory) {
  settle();
  const uint32_t Larger = std::bit_ceil(Count);
  auto *Moved = Memory.allocate<uint64_t>(size_t{2} * Larger);
  for (size_t Plane = 0; Plane < 2; ++Plane)
    for (size_t Offset = 0; Offset < InUse; ++Offset)
      Moved[(Plane * Larger) + Offset] = Settled[(Plane * Capacity) + Offset];
  Settled = Moved;
  Recent = Memory.allocate<uint32_t>(size_t{2} * Larger);
  Capacity = Larger;
}

void Usage::reserve(uint32_t Count, Arena &Memory) {
  if (Count > Capacity) [[unlikely]]
    grow(Count, Memory);
  InUse = std::max(InUse, Count);
}

void Usage::settle() {
  if (RecentWords == 0)
    return;
  for (size_t Plane = 0; Plane < 2; ++Plane)
    for (size_t Index = Plane * Capacity, End = Index + InUse; Index < End;
         ++Index)
      Settled[Index] += std::exchange(Recent[Index], 0);
  RecentWords = 0;
}

void Usage::makeRoomInRecent(uint32_t Words) {
  if (RecentWords + Words > UINT32_MAX / ByteReader::Word::Max) [[unlikely]]
    settle();
  RecentWords += Words;
}

[[gnu::always_inline]] inline uint64_t
Usage::addPart(ByteReader &Reader, size_t Size, uint32_t NumOffsets,
               size_t Period, Arena &Memory) {
  Adder Part(*this, {Reader.position(), Reader.position() + Size}, NumOffsets,
             Period, Memory);
  Reader.read(
      Size,
      [&](const ByteReader::Segment &Some)
          __attribute__((always_inline)) { Part.add(Some); },
      [&](uintptr_t Begin, const WideCount *Counts, size_t Count) {
        Part.add(Begin, Counts, Count);
      });
  return Part.accesses();
}

uint64_t Usage::addObject(ByteReader &Reader, size_t Size,
                          const detail::Type *Shape, Arena &Memory) {
  uint64_t Accesses = 0;
  if (Shape && Shape->Prefix != 0) [[unlikely]] {
    const size_t Prefix = std::min<size_t>(Shape->Prefix, Size);
    Accesses = addPart(Reader, Prefix, /*NumOffsets=*/0, NoPeriod, Memory);
    Size -= Prefix;
  }
  uint32_t NumOffsets = numOffsetsOf(Shape);
  size_t Period = NoPeriod;
  if (Shape && Shape->Form == Form::Array && NumOffsets != 0)
    Period = NumOffsets = periodOf(Shape->Size);
  Accesses += addPart(Reader, Size, NumOffsets, Period, Memory);
  Shared.PoolAccesses += Reader.poolShare().Accesses;
  Shared.PoolBytes += Reader.poolShare().Bytes;
  return Accesses + Reader.spanAccesses();
}

void Usage::add(const Usage &Other, Arena &Memory) {
  Totals.Read += Other.Totals.Read;
  Totals.Written += Other.Totals.Written;
  Totals.Touched += Other.Totals.Touched;
  Totals.OnlyWritten += Other.Totals.OnlyWritten;
  Totals.PlainAccesses += Other.Totals.PlainAccesses;
  Totals.Reallocated += Other.Totals.Reallocated;
  Shared.PoolAccesses += Other.Shared.PoolAccesses;
  Shared.PoolBytes += Other.Shared.PoolBytes;
  Shared.InheritedRead += Other.Shared.InheritedRead;
  Shared.InheritedWritten += Other.Shared.InheritedWritten;
  TypedObjects += Other.TypedObjects;
  reserve(Other.InUse, Memory);
  for (size_t Plane = 0; Plane < 2; ++Plane)
    for (size_t Offset = 0; Offset < Other.InUse; ++Offset) {
      const size_t From = (Plane * Other.Capacity) + Offset;
      Settled[(Plane * Capacity) + Offset] +=
          Other.Settled[From] + Other.Recent[From];
    }
}

void Usage::clear() {
  for (size_t Offset = 0; Offset < InUse; ++Offset) {
    Settled[Offset] = Settled[Capacity + Offset] = 0;
    Recent[Offset] = Recent[Capacity + Offset] = 0;
  }
  Totals = {};
  Shared = {};
  TypedObjects = InUse = RecentWords = 0;
}

uint32_t Usage::finish(const detail::Type *Shape) {
  settle();
  const uint32_t Count = numOffsetsOf(Shape);
  if (Count != 0 && Shape && Shape->Form == Form::Array)
    for (size_t Plane = 0; Plane < 2; ++Plane) {
      uint64_t *Uses = Settled + (Plane * Capacity);
      for (uint32_t Offset = Count; Offset < InUse; ++Offset)
        Uses[Offset % Count] += Uses[Offset];
    }
  return std::min(Count, InUse);
}

std::span<const raw::Stretch> Usage::stretches(const detail::Type *Shape,
                                               Arena &Memory) {
  const uint32_t NumOffsets = finish(Shape);
  const auto ForEach = [&](auto Visit) {
    raw::Stretch Current = {};
    for (uint32_t Offset = 0; Offset < NumOffsets; ++Offset) {
      const uint64_t Reads = Settled[Offset];
      const uint64_t Writes = Settled[Capacity + Offset];
      if (Offset != 0 && (Reads != Current.Reads || Writes != Current.Writes))
        Visit(std::exchange(Current, {}));
      Current = {Current.Length + 1, Reads, Writes};
    }
    if (Current.Reads != 0 || Current.Writes != 0)
      Visit(Current);
  };
  size_t Count = 0;
  ForEach([&](raw::Stretch) { ++Count; });
  auto *const First = Memory.allocate<raw::Stretch>(Count);
  ForEach([Next = First](raw::Stretch Each) mutable { *Next++ = Each; });
  return {First, Count};
}

} // namespace heapprof::rt
