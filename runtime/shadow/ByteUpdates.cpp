//===- ByteUpdates.cpp - How ByteCounts counts a range --------------------===//
//
// A short range is added to its cells, a word of eight at a time. A long one
// becomes a span, and only its ragged ends are added to cells.
//
//===----------------------------------------------------------------------===//

#include "runtime/shadow/ByteCounts.h"
#include "runtime/shadow/Spans.h"
#include "runtime/shadow/Spills.h"

namespace heapprof::rt {

using detail::Plane;
using platform::alignDown;
using platform::alignUp;
using platform::Vector;
using platform::VectorSize;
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
  return platform::vectorAt(&Steps.ByLaneBytes[LaneBytes][-Begin % VectorSize]);
}

/// Calls \p Visit with each aligned word of a range that is not empty, and with
/// those of \p Steps that are in the range.
template <typename Visitor>
[[gnu::always_inline]] static inline void
forEachWord(uintptr_t Begin, uintptr_t End, Vector Steps, Visitor Visit) {
  uintptr_t Word = alignDown(Begin, VectorSize);
  Vector Next = Steps & ~platform::firstLanes(Begin - Word);
#pragma clang loop unroll(disable)
  for (; End - Word > VectorSize; Word += VectorSize, Next = Steps)
    Visit(Word, Next);
  Visit(Word, Next & platform::firstLanes(End - Word));
}

/// The same for each quad that has any.
template <typename Visitor>
static void forEachQuad(uintptr_t Begin, uintptr_t End, Vector Steps,
                        Visitor Visit) {
  forEachWord(Begin, End, Steps, [&](uintptr_t Word, Vector Some) {
    for (unsigned Half = 0; Half < 2; ++Half)
      if (const uint64_t Four = platform::halfOf(Some, Half))
        Visit(Word + (Half * QuadSize), Four);
  });
}

/// Rewrites the other cells of the words at both ends. Returns whether to
/// spill.
[[gnu::always_inline]] static inline bool
addToWords(uintptr_t Entry, uintptr_t Begin, uintptr_t End, Vector Steps) {
  Vector Sums = {};
  forEachWord(Begin, End, Steps, [&](uintptr_t Word, Vector Some) {
    Sums |= platform::vectorAt(cellAt(Entry, Word)) += Some;
  });
  return platform::hasTopBit(Sums);
}

static void addAtomically(Plane Which, uintptr_t Entry, uintptr_t Begin,
                          uintptr_t End, Vector Steps) {
  forEachQuad(Begin, End, Steps, [&](uintptr_t Address, uint64_t Four) {
    if (isFull(addToQuad(cellAt(Entry, Address), Four, /*Atomically=*/true)))
      Spills::take(Which, Address, QuadSize, /*Atomically=*/true);
  });
}

/// For when other threads may write the cells beside the range.
[[gnu::noinline]] static void addWithCare(Plane Which, uintptr_t Entry,
                                          uintptr_t Begin, uintptr_t End,
                                          Vector Steps) {
  const uintptr_t From = alignUp(Begin, VectorSize);
  const uintptr_t To = alignDown(End, VectorSize);
  if (From >= To || Stripes::ownIsShared()) {
    addAtomically(Which, Entry, Begin, End, Steps);
    return;
  }
  if (addToWords(Entry, From, To, Steps))
    Spills::take(Which, From, To - From, /*Atomically=*/true);
  if (Begin != From)
    addAtomically(Which, Entry, Begin, From, Steps);
  if (To != End)
    addAtomically(Which, Entry, To, End, Steps);
}

[[gnu::always_inline]] static inline void add(Plane Which, uintptr_t Entry,
                                              uintptr_t Begin, uintptr_t End,
                                              Vector Steps, bool MayRace) {
  if (MayRace) [[unlikely]]
    addWithCare(Which, Entry, Begin, End, Steps);
  else if (addToWords(Entry, Begin, End, Steps)) [[unlikely]]
    Spills::take(Which, Begin, End - Begin, /*Atomically=*/false);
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
    addWithCare(Which, Entry, Begin, End, Steps);
    return;
  }
  const uintptr_t Granule = alignDown(Begin, GranuleSize);
  Vector Sums = {};
  for (size_t Half = 0; Half < GranuleSize; Half += VectorSize) {
    const auto Upto = [&](uintptr_t Address) {
      return platform::firstLanes(
          static_cast<ptrdiff_t>(Address - Granule - Half));
    };
    Sums |= platform::vectorAt(cellAt(Entry, Granule + Half)) +=
        Steps & Upto(End) & ~Upto(Begin);
  }
  if (platform::hasTopBit(Sums)) [[unlikely]]
    Spills::take(Which, Granule, GranuleSize, /*Atomically=*/false);
}

static void addRepeatedly(Plane Which, uintptr_t Entry, uintptr_t Begin,
                          uintptr_t End, Vector Steps, uint64_t Times,
                          bool MayRace) {
  // Several threads' large steps could overflow a count together.
  const uint64_t Most = Stripes::ownIsShared() ? 8 : Spills::Unit;
  for (uint64_t Left = Times % Spills::Unit; Left != 0;) {
    const auto Some = static_cast<uint16_t>(std::min(Left, Most));
    add(Which, Entry, Begin, End, Steps * Some, MayRace);
    Left -= Some;
  }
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
  return Bytes >= MinSpan && Cautions.load(std::memory_order_relaxed) == 0;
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
  else if (Stripes::ownIsShared())
    addOneSpan<true>(Which, Begin, Bytes, LaneBytes, Entry);
  else
    addOneSpan<false>(Which, Begin, Bytes, LaneBytes, Entry);
}

/// Does what is most common by itself, and leaves the rest to its arguments.
template <auto CountAny, auto Spill>
[[gnu::always_inline]] inline void
ByteCounts::countWith(Plane Which, uintptr_t Begin, size_t Bytes,
                      size_t LaneBytes) {
  if (Bytes == 0 || Bytes >= MinSpan || !isRegular(LaneBytes) || mayRace()) {
    CountAny(Which, Begin, Bytes, LaneBytes);
    return;
  }
  if (const uintptr_t Entry = Planes::ownEntryFor(Which, Begin);
      Entry != 0 &&
      addToWords(Entry, Begin, Begin + Bytes, stepsOf(Begin, LaneBytes)))
    Spill(Which, Begin, Bytes);
}

void ByteCounts::count(Plane Which, uintptr_t Begin, size_t Bytes,
                       size_t LaneBytes) {
  countWith<countAny, spill>(Which, Begin, Bytes, LaneBytes);
}

/// Saves its caller's registers, so that the caller's usual path need not.
template <auto Function, typename... Arguments>
[[gnu::noinline, gnu::cold, clang::preserve_most]] static void
rarely(Arguments... Values) {
  Function(Values...);
}

void ByteCounts::countBlock(uintptr_t Begin, size_t Bytes, Plane Which) {
  countWith<rarely<countAny, Plane, uintptr_t, size_t, size_t>,
            rarely<spill, Plane, uintptr_t, size_t>>(Which, Begin, Bytes,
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
            Stripes::ownIsShared(), AddPart);
  else
    AddPart(Begin, Begin + Bytes);
}

void ByteCounts::spill(Plane Which, uintptr_t Begin, size_t Bytes) {
  Spills::take(Which, Begin, Bytes, mayRace());
}

// The handler behind platform/DetailEntryPoints.S.
extern "C" void heapprofSpill(uintptr_t Begin, uint64_t Extent) {
  ByteCounts::spill(static_cast<Plane>(Extent % 2), Begin, Extent / 2);
}

} // namespace heapprof::rt
