//===- Planes.h - The memory that holds the cells ---------------*- C++ -*-===//
//
// The cells of format/Detail.h. Each stripe has planes of its own, and a region
// gets cells in them once an object is near.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_PLANES_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_PLANES_H

#include "format/Detail.h"
#include "runtime/arch/Vector.h"
#include "runtime/shadow/Arming.h"
#include "runtime/shadow/Stripes.h"
#include "runtime/shadow/bytes/RegionSlots.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// A cell as one number, with Starts as its high half.
using Cell = uint16_t;

/// The bits that arm both counts of a cell.
constexpr Cell ArmedCell = detail::Armed * 0x0101;
constexpr Cell CountBits = ~ArmedCell & UINT16_MAX;

inline Cell *cellAt(uintptr_t Entry, uintptr_t Address) {
  return reinterpret_cast<Cell *>(Entry + (sizeof(Cell) * Address));
}

class Planes {
public:
  /// The address space has room for the planes of no more.
  static constexpr unsigned NumStripes = 4;
  static constexpr size_t CellsPerSlot = size_t{1} << detail::RegionShift;
  /// So many cells between planes keep them out of each other's cache sets.
  static constexpr size_t Stagger = 1152;
  /// From an address's cell to that in the next plane, by stripe and then by
  /// detail::Plane.
  static constexpr size_t Distance =
      (RegionSlots::Size * CellsPerSlot) + Stagger;

  /// Whether the program was linked with -fheap-profile=detail.
  static bool areActive() { return Active; }

  /// False if the kernel has too few address bits.
  static bool canFit();
  /// Maps them, unless that has been done. Returns false if there is no room,
  /// for which `start` ends the process.
  static bool reserve();
  /// Needs no thread-local storage and no libc.
  static void start();
  static void restartAfterFork();

  /// The cell of \p Address in the first plane, if it is known to have one.
  static Cell *cellOf(uintptr_t Address) {
    return cellAt(entryFor(Address), Address);
  }

  /// What instrumented code would look up. Another thread may just have set it,
  /// so it is good for cellAt and for nothing else.
  static uintptr_t peekOwnEntry(detail::Plane Which, uintptr_t Address) {
    return arch::wordOfStripe(DetailTables::offsetOf(Which) +
                              static_cast<int64_t>(8 * indexOf(Address)));
  }
  /// The same as an acquire. Unless it is 0, the caller may also use cellOf,
  /// and the tables that ByteCounts::start has mapped.
  static uintptr_t ownEntryFor(detail::Plane Which, uintptr_t Address) {
    const uintptr_t Entry = peekOwnEntry(Which, Address);
    std::atomic_thread_fence(std::memory_order_acquire);
    return Entry;
  }
  /// The same for a range that is not empty. It is 0 unless all has cells.
  static uintptr_t ownEntryFor(detail::Plane Which, uintptr_t Begin,
                               size_t Size) {
    const uintptr_t Entry = ownEntryFor(Which, Begin);
    return Size <= detail::MaxDisplacement ||
                   Entry == ownEntryFor(Which, Begin + Size - 1)
               ? Entry
               : 0;
  }

  /// The number of the calling thread's plane. In the preloaded runtime,
  /// threads may have joined more stripes than have planes, and those share.
  static size_t own(detail::Plane Which) {
    const size_t Stripe =
        IsPreloaded ? Stripes::own() % NumStripes : Stripes::own();
    return (2 * Stripe) + static_cast<size_t>(Which);
  }
  static size_t size() {
    return size_t{2} * (IsPreloaded ? std::min(TheStripes.size(), NumStripes)
                                    : TheStripes.size());
  }

  /// Gives a range cells, if it has none. If there is no room, the preloaded
  /// runtime returns false and leaves it uncounted. Any other ends the process.
  static bool cover(uintptr_t Begin, size_t Size);
  static bool haveRunOut() { return IsPreloaded && RanOut; }
  /// Covers and clears a heap object's cells, and those up to the next word.
  static void prepare(uintptr_t Begin, size_t Size);
  /// Clears these cells alone.
  static void clear(uintptr_t Begin, size_t Size);
  /// Gives back the memory that a large object's cells take.
  static void release(AddressRange Range) { Cells.release(Range); }
  static constexpr size_t releaseFrom() { return decltype(Cells)::ReleaseFrom; }

  /// See Arming::armCard. This is for the calling thread's stripe.
  static void armCard(detail::Plane Which, uintptr_t Address) {
    Cells.armCard(own(Which), Address);
  }
  /// The cards on which any plane has cells in use.
  static const CardTable &cards() { return Cells.Cards; }

  /// Fetches the cells of a small object. Of other threads' it takes only the
  /// first, as they may be using the lines after that.
  static void prefetch(uintptr_t Address) {
    constexpr size_t CellsPerLine = arch::CacheLineSize / sizeof(Cell);
    const Cell *First = cellOf(Address);
    for (size_t Left = size(); Left != 0; --Left, First += Distance)
      __builtin_prefetch(First);
    const Cell *Reads =
        cellAt(peekOwnEntry(detail::Plane::Read, Address), Address);
    for (const Cell *Own : {Reads + Distance, Reads}) {
      __builtin_prefetch(Own + CellsPerLine);
      __builtin_prefetch(Own + (2 * CellsPerLine));
    }
  }

private:
  struct Layout {
    static constexpr unsigned NumTables = 2 * NumStripes;
    static constexpr size_t BytesPerCounter = 1;
    static constexpr uint16_t Armed = ArmedCell;

    static Cell *at(unsigned Plane, uintptr_t Address) {
      return cellOf(Address) + (Plane * Distance);
    }
  };

  static size_t indexOf(uintptr_t Address) {
    return (Address >> detail::RegionShift) % DetailTables::NumRegions;
  }
  static uint64_t entryFor(uintptr_t Address) {
    return Entries[indexOf(Address)].load(std::memory_order_relaxed);
  }

  static bool coverRegions(ptrdiff_t First, ptrdiff_t Last);

  static inline bool Active = false;
  static inline std::atomic<bool> RanOut;
  static inline Arming<Layout> Cells;
  /// A copy of the first plane's table.
  static inline std::atomic<uint64_t> Entries[DetailTables::NumRegions];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_PLANES_H
