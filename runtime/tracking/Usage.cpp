//===- Usage.cpp - Which bytes of some objects were used ------------------===//

#include "runtime/tracking/Usage.h"

#include <algorithm>
#include <bit>

namespace heapprof::rt {

using Form = detail::Type::Shape;

constexpr uint32_t ChunkSize = Chunk<uint64_t>::Size;

static uint32_t numOffsetsOf(const detail::Type *Shape) {
  if (!Shape)
    return detail::MaxUntypedOffsets;
  // The first part of each of several elements is more than can be picked out.
  if (Shape->Form == Form::Array && Shape->Size > detail::MaxTypedOffsets)
    return 0;
  return std::min(Shape->Size, detail::MaxTypedOffsets);
}

/// Adds up the chunks of one range.
class Usage::Reader {
public:
  Reader(Usage &Sum, uint32_t NumOffsets, uint32_t Period)
      : Sum(Sum), NumOffsets(NumOffsets), Period(Period) {}

  template <typename Count>
  [[gnu::always_inline]] void operator()(size_t Offset,
                                         const Chunk<Count> &Counts) {
    addUp(Counts);

    if (Period != 0)
      Offset %= Period;
    if (Offset >= NumOffsets)
      return;
    for (size_t Which = 0; Which < 2; ++Which) {
      uint64_t *Into = Sum.Offsets + (Which * Sum.Capacity) + Offset;
      for (size_t Index = 0; Index < ChunkSize; ++Index)
        Into[Index] += Counts.Uses[Which][Index];
    }
  }

  uint64_t accesses() const { return Starts.total(); }
  uint64_t touched() const { return Touched.total(); }
  uint64_t everRead() const { return EverRead.total(); }
  uint64_t uses(size_t Which) const { return Uses[Which].total(); }

private:
  struct Total {
    platform::CounterSum Narrow;
    uint64_t Wide = 0;

    uint64_t total() const { return Narrow.total() + Wide; }
  };

  void addUp(const Chunk<uint16_t> &Counts) {
    using platform::CounterGroup;
    CounterGroup Used(Counts.Uses[0]);
    Uses[0].Narrow += Used;
    Uses[1].Narrow += CounterGroup(Counts.Uses[1]);
    Starts.Narrow += CounterGroup(Counts.Starts);
    EverRead.Narrow += Used.signs();
    Used |= CounterGroup(Counts.Uses[1]);
    Touched.Narrow += Used.signs();
  }

  void addUp(const Chunk<uint64_t> &Counts) {
    for (size_t Index = 0; Index < ChunkSize; ++Index) {
      Uses[0].Wide += Counts.Uses[0][Index];
      Uses[1].Wide += Counts.Uses[1][Index];
      Starts.Wide += Counts.Starts[Index];
      EverRead.Wide += Counts.Uses[0][Index] != 0;
      Touched.Wide += (Counts.Uses[0][Index] | Counts.Uses[1][Index]) != 0;
    }
  }

  Total Uses[2];
  Total Starts;
  Total Touched;
  Total EverRead;
  Usage &Sum;
  uint32_t NumOffsets;
  uint32_t Period;
};

void Usage::reserve(uint32_t Count, Arena &Memory) {
  if (Count > Capacity) {
    const uint32_t Larger = std::bit_ceil(Count);
    auto *Moved = Memory.allocate<uint64_t>(size_t{2} * Larger);
    for (size_t Which = 0; Which < 2; ++Which)
      for (size_t Offset = 0; Offset < InUse; ++Offset)
        Moved[(Which * Larger) + Offset] = Offsets[(Which * Capacity) + Offset];
    Offsets = Moved;
    Capacity = Larger;
  }
  InUse = std::max(InUse, Count);
}

uint64_t Usage::addObject(uintptr_t Address, size_t Size, Kind Which,
                          const detail::Type *Shape, Arena &Memory) {
  const auto Also =
      Which == Kind::Pool ? Planes::Parked::Without : Planes::Parked::With;
  uint64_t Accesses = 0;
  const auto Read = [&](size_t Length, uint32_t NumOffsets, uint32_t Period) {
    reserve(std::min<size_t>(NumOffsets, Length) + ChunkSize, Memory);
    Reader Sum(*this, NumOffsets, Period);
    Planes::forEachChunk(
        Address, Length, Also,
        [&](size_t Offset, const auto &Counts) { Sum(Offset, Counts); });
    Accesses += Sum.accesses();
    Totals.Read += Sum.uses(0);
    Totals.Written += Sum.uses(1);
    Totals.Touched += Sum.touched();
    Totals.OnlyWritten += Sum.touched() - Sum.everRead();
    Address += Length;
    Size -= Length;
  };
  if (Shape && Shape->Prefix != 0)
    Read(std::min<size_t>(Shape->Prefix, Size), 0, 0);
  Read(Size, numOffsetsOf(Shape),
       Shape && Shape->Form == Form::Array ? Shape->Size : 0);
  return Accesses;
}

void Usage::add(const Usage &Other, Arena &Memory) {
  Totals.Read += Other.Totals.Read;
  Totals.Written += Other.Totals.Written;
  Totals.Touched += Other.Totals.Touched;
  Totals.OnlyWritten += Other.Totals.OnlyWritten;
  Totals.PlainAccesses += Other.Totals.PlainAccesses;
  Totals.Reallocated += Other.Totals.Reallocated;
  TypedObjects += Other.TypedObjects;
  reserve(Other.InUse, Memory);
  for (size_t Which = 0; Which < 2; ++Which)
    for (size_t Offset = 0; Offset < Other.InUse; ++Offset)
      Offsets[(Which * Capacity) + Offset] +=
          Other.Offsets[(Which * Other.Capacity) + Offset];
}

void Usage::clear() {
  for (size_t Offset = 0; Offset < InUse; ++Offset)
    Offsets[Offset] = Offsets[Capacity + Offset] = 0;
  Totals = {};
  TypedObjects = InUse = 0;
}

uint32_t Usage::finish(const detail::Type *Shape) {
  const uint32_t Count = numOffsetsOf(Shape);
  if (Count != 0 && Shape && Shape->Form == Form::Array)
    for (size_t Which = 0; Which < 2; ++Which) {
      uint64_t *Uses = Offsets + (Which * Capacity);
      for (uint32_t Offset = Count; Offset < InUse; ++Offset)
        Uses[Offset % Count] += Uses[Offset];
    }
  return std::min(Count, InUse);
}

} // namespace heapprof::rt
