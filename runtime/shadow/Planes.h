//===- Planes.h - Counts the use of each byte -------------------*- C++ -*-===//
//
// The cells of format/Detail.h. Each stripe has planes of its own. A region
// gets a slot in them once an object is near, and the cells of all other
// regions fall on one sink. As with Shadow, an object's cells are cleared when
// it begins, and only read when it ends.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_PLANES_H
#define HEAPPROF_RUNTIME_SHADOW_PLANES_H

#include "format/Detail.h"
#include "runtime/Flavor.h"
#include "runtime/platform/Cpu.h"
#include "runtime/shadow/Stripes.h"
#include "runtime/shadow/WideCounts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// The counts of some consecutive bytes, over all stripes.
template <typename Count> struct Chunk {
  static constexpr size_t Size = 8;

  /// By plane. They are 0 past the end of the range.
  Count Uses[2][Size];
  Count Starts[Size];
};

class Planes {
public:
  /// Whether the program was linked with -fheap-profile=detail.
  static bool areActive() { return !IsPreloaded && Active; }

  /// Needs no thread-local storage and no libc.
  static void start();
  static void restartAfterFork();

  /// See HEAPPROF_READ_FUNCTION.
  static void count(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                    size_t LaneBytes);
  /// See HEAPPROF_SPILL_FUNCTION.
  static void spill(uint16_t *Cells, size_t NumCells);

  /// Prepares for a heap object.
  static void clear(uintptr_t Begin, size_t Size);
  /// Prepares for a pool object. What the range has counted stays with its
  /// arena.
  static void park(uintptr_t Begin, size_t Size);
  /// Zeroes all but what is parked. For a large range, that gives memory back.
  static void wipe(uintptr_t Begin, size_t Size);

  /// For an object that is about to end.
  static void prefetch(uintptr_t Address) {
    for (unsigned Which = 0; Which < 2; ++Which) {
      const uint16_t *Cells = cellOf(Stripes::own(), Which, Address);
      __builtin_prefetch(Cells);
      __builtin_prefetch(Cells + 32);
    }
  }

  /// From here on, asking the kernel beats looking at every cell.
  static constexpr size_t LargeSize = size_t{512} << 10;

  enum class Parked : bool { Without, With };

  /// Calls \p Visit with the offset and the Chunk of each part of a prepared
  /// range that has any counts.
  template <typename Visitor>
  static void forEachChunk(uintptr_t Begin, size_t Size, Parked Also,
                           Visitor Visit) {
    if (Size < LargeSize) {
      visitRange(Begin, Begin, Begin + Size, Also, Visit);
      return;
    }
    // Chunks keep to their grid, so each stretch begins at a multiple of their
    // size.
    for (size_t Offset = 0; Offset < Size;) {
      const size_t Length = std::min(Size - Offset, LargeSize);
      if (mayBeTouched(Begin + Offset, Length))
        visitRange(Begin, Begin + Offset, Begin + Offset + Length, Also, Visit);
      Offset += Length;
    }
  }

private:
  /// The address space has room for the planes of no more.
  static constexpr unsigned NumStripes = 4;

  static uint64_t *tableOf(unsigned Stripe, unsigned Which) {
    return reinterpret_cast<uint64_t *>(
        reinterpret_cast<char *>(Stripes::counters(Stripe)) +
        detail::tableOf(static_cast<detail::Plane>(Which)));
  }
  /// A cell as one number, Uses being its low half.
  static uint16_t *cellOf(unsigned Stripe, unsigned Which, uintptr_t Address) {
    return reinterpret_cast<uint16_t *>(
        (2 * Address) +
        tableOf(Stripe,
                Which)[(Address >> detail::RegionShift) % detail::NumRegions]);
  }

  template <typename Count>
  [[gnu::always_inline]] static void readCells(uintptr_t Address, size_t Size,
                                               Chunk<Count> &Sum) {
    constexpr size_t Width = Chunk<Count>::Size;
    static constexpr uint16_t Masks[2 * Width] = {
        0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff};
    const uint16_t *Mask = Masks + Width - Size;
    for (unsigned Stripe = Stripes::size(); Stripe-- != 0;)
      for (unsigned Which = 0; Which < 2; ++Which) {
        const uint16_t *Cells = cellOf(Stripe, Which, Address);
        for (size_t Index = 0; Index < Width; ++Index) {
          const uint16_t Cell = Cells[Index] & Mask[Index];
          Sum.Uses[Which][Index] += Cell & 0xff;
          Sum.Starts[Index] += Cell >> 8;
        }
      }
  }

  template <typename Visitor>
  static void visitRange(uintptr_t Origin, uintptr_t Begin, uintptr_t End,
                         Parked Also, Visitor &Visit) {
    constexpr size_t Width = Chunk<uint16_t>::Size;
    const bool MayBeWide = mayHaveWideCounts(Begin, End, Also);
    for (uintptr_t Address = Begin; Address < End; Address += Width) {
      const size_t Size = std::min(Width, End - Address);
      if (MayBeWide && mayHaveWideCounts(Address, Address + Size, Also)) {
        Visit(Address - Origin, readWide(Address, Size, Also));
        continue;
      }
      Chunk<uint16_t> Sum = {};
      readCells(Address, Size, Sum);
      platform::CounterGroup Any(Sum.Uses[0]);
      Any |= platform::CounterGroup(Sum.Uses[1]);
      if (!Any.isZero())
        Visit(Address - Origin, Sum);
    }
  }

  static bool mayHaveWideCounts(uintptr_t Begin, uintptr_t End, Parked Also);
  static Chunk<uint64_t> readWide(uintptr_t Address, size_t Size, Parked Also);
  static bool mayBeTouched(uintptr_t Begin, size_t Size);
  static void cover(uintptr_t Begin, size_t Size);
  static void useHugePagesNear(uintptr_t Address);
  static void assignSlot(uintptr_t Region, size_t Slot);

  static inline bool Active = false;
  static inline WideCounts Spilled[NumStripes];
  static inline WideCounts ParkedCounts;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_PLANES_H
