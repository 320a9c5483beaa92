//===- ByteUpdates.cpp - How ByteCounts counts a range --------------------===//
//
// A short range is added to its cells, a word of eight at a time. A long one
// becomes a span, and only its ragged ends are added to cells.
//
//===----------------------------------------------------------------------===//

#include "runtime/shadow/bytes/ByteCounts.h"
#include "runtime/shadow/bytes/Spans.h"
#include "runtime/shadow/bytes/Spills.h"

#include <utility>

namespace heapprof::rt {

using arch::Vector;
using arch::VectorSize;
using detail::Plane;
using shadow::GranuleSize;

/// A shorter range is cheaper to count in its cells.
constexpr size_t MinSpan = 256;

/// Whether all aligned words of a range get the same steps.
static bool isRegular(size_t LaneBytes) {
  return LaneBytes <= VectorSize && (LaneBytes & (LaneBytes - 1)) == 0;
}

/// The steps of each aligned word, for regular lanes from \p Begin on.
static Vector stepsOf(uintptr_t Begin, size_t LaneBytes) {
  struct Table {
    Cell ByLaneBytes[VectorSize + 1][2 * VectorSize];
  };
  static constexpr Table Steps = [] {
    Table Result = {};
    for (size_t Lane = 0; Lane <= VectorSize; ++Lane)
      for (size_t Index = 0; Index < 2 * VectorSize; ++Index)
        Result.ByLaneBytes[Lane][Index] =
            Lane != 0 && Index % Lane == 0 ? 0x100 : 1;
    return Result;
  }();
  return arch::vectorAt(&Steps.ByLaneBytes[LaneBytes][-Begin % VectorSize]);
}

/// Calls \p Visit with each aligned word of a range that is not empty, and with
/// those of \p Steps that are in the range.
template <typename Visitor>
[[gnu::always_inline]] static inline void
forEachWord(uintptr_t Begin, uintptr_t End, Vector Steps, Visitor Visit) {
  uintptr_t Word = alignDown(Begin, VectorSize);
  Vector Next = Steps & ~arch::firstLanes(Begin - Word);
#pragma clang loop unroll(disable)
  for (; End - Word > VectorSize; Word += VectorSize, Next = Steps)
    Visit(Word, Next);
  Visit(Word, Next & arch::firstLanes(End - Word));
}

/// The same for each quad that has any.
template <typename Visitor>
static void forEachQuad(uintptr_t Begin, uintptr_t End, Vector Steps,
                        Visitor Visit) {
  forEachWord(Begin, End, Steps, [&](uintptr_t Word, Vector Some) {
    for (unsigned Half = 0; Half < 2; ++Half)
      if (const uint64_t Four = arch::halfOf(Some, Half))
        Visit(Word + (Half * QuadSize), Four);
  });
}

/// Adds to words for as long as they stay armed, and returns how far it got.
/// It rewrites the other cells of the words at both ends.
[[gnu::always_inline]] static inline uintptr_t
addToWords(uintptr_t Entry, uintptr_t Begin, uintptr_t End, Vector Steps) {
  const auto TryToAdd = [&](uintptr_t Word, Vector Some) {
    const Vector Sums = arch::vectorAt(cellAt(Entry, Word)) + Some;
    if (!arch::allHaveTopBit(Sums)) [[unlikely]]
      return false;
    arch::vectorAt(cellAt(Entry, Word)) = Sums;
    return true;
  };
  uintptr_t Word = alignDown(Begin, VectorSize);
  Vector Next = Steps & ~arch::firstLanes(Begin - Word);
#pragma clang loop unroll(disable)
  for (; End - Word > VectorSize; Word += VectorSize, Next = Steps)
    if (!TryToAdd(Word, Next))
      return std::max(Word, Begin);
  return TryToAdd(Word, Next & arch::firstLanes(End - Word))
             ? End
             : std::max(Word, Begin);
}

/// Takes cells in any state, and changes no others unless it may not race.
[[gnu::noinline]] static void addToQuads(Plane Which, uintptr_t Begin,
                                         uintptr_t End, Vector Steps,
                                         bool MayRace) {
  bool Spilled = false;
  forEachQuad(Begin, End, Steps, [&](uintptr_t Address, uint64_t Four) {
    Spilled |= Spills::addToQuad(Which, Address, Four, MayRace);
  });
  if (Spilled && !MayRace)
    Spills::takeHalfFull(Which, {Begin, End});
}

/// For whole words, or for a range beside which no other thread writes.
[[gnu::always_inline]] static inline void
addQuickly(Plane Which, uintptr_t Entry, uintptr_t Begin, uintptr_t End,
           Vector Steps, bool MayRace) {
  while ((Begin = addToWords(Entry, Begin, End, Steps)) != End) [[unlikely]] {
    const uintptr_t Stop = std::min(End, alignUp(Begin + 1, 4 * VectorSize));
    addToQuads(Which, Begin, Stop, Steps, MayRace);
    if (Stop == End)
      return;
    Begin = Stop;
  }
}

/// For when other threads may write the cells beside the range.
[[gnu::noinline]] static void addAtomically(Plane Which, uintptr_t Entry,
                                            uintptr_t Begin, uintptr_t End,
                                            Vector Steps) {
  const uintptr_t From = alignUp(Begin, VectorSize);
  const uintptr_t To = alignDown(End, VectorSize);
  if (From >= To || TheStripes.ownIsShared()) {
    addToQuads(Which, Begin, End, Steps, /*MayRace=*/true);
    return;
  }
  addQuickly(Which, Entry, From, To, Steps, /*MayRace=*/true);
  if (Begin != From)
    addToQuads(Which, Begin, From, Steps, /*MayRace=*/true);
  if (To != End)
    addToQuads(Which, To, End, Steps, /*MayRace=*/true);
}

[[gnu::always_inline]] static inline void add(Plane Which, uintptr_t Entry,
                                              uintptr_t Begin, uintptr_t End,
                                              Vector Steps, bool MayRace) {
  if (MayRace) [[unlikely]]
    addAtomically(Which, Entry, Begin, End, Steps);
  else
    addQuickly(Which, Entry, Begin, End, Steps, /*MayRace=*/false);
}

[[gnu::noinline]] static void countEachLane(Plane Which, uintptr_t Begin,
                                            size_t Bytes, size_t LaneBytes,
                                            uint64_t Times) {
  for (const uintptr_t End = Begin + Bytes; Begin < End; Begin += LaneBytes) {
    ByteCounts::countRepeatedly(Which, Begin, 1, /*LaneBytes=*/1, Times);
    ByteCounts::countRepeatedly(Which, Begin + 1,
                                std::min(LaneBytes, End - Begin) - 1,
                                /*LaneBytes=*/0, Times);
  }
}

/// As `add`, but for a part of one granule, and so without a loop.
[[gnu::always_inline]] static inline void
addToGranule(Plane Which, uintptr_t Entry, uintptr_t Begin, uintptr_t End,
             Vector Steps, bool MayRace) {
  if (MayRace) {
    addAtomically(Which, Entry, Begin, End, Steps);
    return;
  }
  const uintptr_t Granule = alignDown(Begin, GranuleSize);
  const auto SumsAt = [&](uintptr_t Word) {
    const auto Upto = [&](uintptr_t Address) {
      return arch::firstLanes(static_cast<ptrdiff_t>(Address - Word));
    };
    return arch::vectorAt(cellAt(Entry, Word)) +
           (Steps & Upto(End) & ~Upto(Begin));
  };
  const Vector Low = SumsAt(Granule);
  const Vector High = SumsAt(Granule + VectorSize);
  if (!arch::allHaveTopBit(Low & High)) [[unlikely]] {
    addToQuads(Which, Begin, End, Steps, /*MayRace=*/false);
    return;
  }
  arch::vectorAt(cellAt(Entry, Granule)) = Low;
  arch::vectorAt(cellAt(Entry, Granule + VectorSize)) = High;
}

static void addRepeatedly(Plane Which, uintptr_t Entry, uintptr_t Begin,
                          uintptr_t End, Vector Steps, uint64_t Times,
                          bool MayRace) {
  if (const auto Few = static_cast<uint16_t>(Times % Spills::Unit))
    add(Which, Entry, Begin, End, Steps * Few, MayRace);
  if (Times >= Spills::Unit)
    forEachQuad(Begin, End, Steps, [&](uintptr_t Address, uint64_t Four) {
      Spills::add(Which, Address, Four, Times / Spills::Unit, MayRace);
    });
}

/// Calls \p AddPart with what the span leaves over at either end. That includes
/// the last granule, so that the span's end is the object's too.
template <typename Adder>
[[gnu::always_inline]] static inline void
addSpan(Plane Which, uintptr_t Begin, uintptr_t End, size_t LaneBytes,
        uint64_t Times, bool Shared, Adder AddPart) {
  const uintptr_t From = alignUp(Begin, GranuleSize);
  const uintptr_t To = alignDown(End - 1, GranuleSize);
  Spans::add(Which, From, To, LaneBytes, Times, Shared);
  if (Begin != From)
    AddPart(Begin, From);
  AddPart(To, End);
}

template <bool Shared>
[[gnu::noinline]] static void addOneSpan(Plane Which, uintptr_t Begin,
                                         size_t Bytes, size_t LaneBytes,
                                         uintptr_t Entry) {
  addSpan(Which, Begin, Begin + Bytes, LaneBytes, /*Times=*/1, Shared,
          [&](uintptr_t From, uintptr_t To) __attribute__((always_inline)) {
            addToGranule(Which, Entry, From, To, stepsOf(Begin, LaneBytes),
                         Shared);
          });
}

bool ByteCounts::suitsSpan(size_t Bytes) {
  return Bytes >= MinSpan && SpanBlockers.load(std::memory_order_relaxed) == 0;
}

[[gnu::noinline]] void ByteCounts::countAny(Plane Which, uintptr_t Begin,
                                            size_t Bytes, size_t LaneBytes) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Begin, Bytes);
  if (Entry == 0 || Bytes == 0)
    return;
  if (!isRegular(LaneBytes)) [[unlikely]]
    countEachLane(Which, Begin, Bytes, LaneBytes, /*Times=*/1);
  else if (!suitsSpan(Bytes))
    add(Which, Entry, Begin, Begin + Bytes, stepsOf(Begin, LaneBytes),
        mayRace());
  else if (TheStripes.ownIsShared())
    addOneSpan<true>(Which, Begin, Bytes, LaneBytes, Entry);
  else
    addOneSpan<false>(Which, Begin, Bytes, LaneBytes, Entry);
}

/// Does what is most common by itself, and leaves the rest to its arguments.
template <auto CountAny, auto AddToQuads>
[[gnu::always_inline]] inline void
ByteCounts::countWith(Plane Which, uintptr_t Begin, size_t Bytes,
                      size_t LaneBytes) {
  if (Bytes == 0 || Bytes >= MinSpan || !isRegular(LaneBytes) || mayRace()) {
    CountAny(Which, Begin, Bytes, LaneBytes);
    return;
  }
  const uintptr_t Entry = Planes::peekOwnEntry(Which, Begin);
  if (Entry == 0)
    return;
  const uintptr_t End = Begin + Bytes;
  const Vector Steps = stepsOf(Begin, LaneBytes);
  if (const uintptr_t Rest = addToWords(Entry, Begin, End, Steps); Rest != End)
    AddToQuads(Which, Rest, End, Steps, /*MayRace=*/false);
}

void ByteCounts::count(Plane Which, uintptr_t Begin, size_t Bytes,
                       size_t LaneBytes) {
  countWith<countAny, addToQuads>(Which, Begin, Bytes, LaneBytes);
}

/// Saves its caller's registers, so that the caller's usual path need not.
template <auto Function, typename... Arguments>
[[gnu::noinline, gnu::cold, clang::preserve_most]] static void
rarely(Arguments... Values) {
  Function(Values...);
}

void ByteCounts::countBlock(uintptr_t Begin, size_t Bytes, Plane Which) {
  countWith<rarely<countAny, Plane, uintptr_t, size_t, size_t>,
            rarely<addToQuads, Plane, uintptr_t, uintptr_t, Vector, bool>>(
      Which, Begin, Bytes,
      /*LaneBytes=*/8);
}

void ByteCounts::countRepeatedly(Plane Which, uintptr_t Begin, size_t Bytes,
                                 size_t LaneBytes, uint64_t Times) {
  const uintptr_t Entry = Planes::ownEntryFor(Which, Begin, Bytes);
  if (Entry == 0 || Bytes == 0)
    return;
  const auto AddPart = [&](uintptr_t From, uintptr_t To) {
    addRepeatedly(Which, Entry, From, To, stepsOf(Begin, LaneBytes), Times,
                  mayRace());
  };
  if (!isRegular(LaneBytes))
    countEachLane(Which, Begin, Bytes, LaneBytes, Times);
  else if (suitsSpan(Bytes))
    addSpan(Which, Begin, Begin + Bytes, LaneBytes, Times,
            TheStripes.ownIsShared(), AddPart);
  else
    AddPart(Begin, Begin + Bytes);
}

void ByteCounts::update(uintptr_t Begin, const detail::Update &What) {
  const auto *Steps = reinterpret_cast<const Cell *>(&What + 1);
  const bool MayRace = mayRace();
  bool Spilled = false;
  uint64_t Four = 0;
  for (size_t Index = 0; Index < What.NumCells; ++Index) {
    const size_t Lane = (Begin + Index) % QuadSize;
    Four |= uint64_t{Steps[Index]} << (Lane * 8 * sizeof(Cell));
    if (Lane == QuadSize - 1 || Index + 1 == What.NumCells)
      Spilled |= Spills::addToQuad(What.Which, Begin + Index - Lane,
                                   std::exchange(Four, 0), MayRace);
  }
  if (Spilled && !MayRace)
    Spills::takeHalfFull(What.Which, {Begin, Begin + What.NumCells});
}

// The handler behind DetailEntryPoints.S.
extern "C" void heapprofUpdate(uintptr_t Begin, const detail::Update *What) {
  TheStripes.notePlainUpdate();
  ByteCounts::update(Begin, *What);
}

} // namespace heapprof::rt
