//===- Spills.h - What does not fit in the cells ----------------*- C++ -*-===//
//
// A count has three digits. The first is in its cell. The second is in a cell
// just like it, and counts in Units. Only the bytes that are used over 8,000
// times need the third, which has 64 bits.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_SPILLS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_SPILLS_H

#include "runtime/shadow/bytes/Planes.h"
#include "runtime/shadow/bytes/WideCounts.h"

namespace heapprof::rt {

/// A *quad* is four cells as one word, of which the first has an aligned
/// address.
constexpr size_t QuadSize = sizeof(uint64_t) / sizeof(Cell);

class Spills {
public:
  /// Being half of what a count holds, it lets a spill take along the counts
  /// beside it that would soon be due. Each spill tends to miss the cache.
  static constexpr unsigned Unit = detail::Armed / 2;

  static void start();
  static void clearAll();

  // These are for the calling thread's stripe.

  /// Adds \p Steps, of at most detail::MaxStep each, to a quad in any state.
  /// Returns whether a count was spilled.
  static bool addToQuad(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                        bool Atomically);
  /// Spills the counts in and around a range that are half full. The range must
  /// be in a heap object, whose cells no other thread writes.
  static void takeHalfFull(detail::Plane Which, AddressRange Range);
  /// Adds \p Units to each count of a quad for which \p Steps has a 1.
  static void add(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                  uint64_t Units, bool Atomically);

  /// See HEAPPROF_LANES_FUNCTION.
  static void addAccesses(uintptr_t Address, uint64_t Count);

  // These take a part of one granule, and its GranuleFlags.

  static void addTo(WideCount *Sums, uintptr_t Begin, size_t Size,
                    unsigned Kinds);
  static void clear(uintptr_t Begin, size_t Size, unsigned Kinds);
};

/// Adds \p Weight times what \p Size consecutive cells of a plane have counted.
inline void addCells(WideCount *Sums, const Cell *Cells, size_t Size,
                     size_t Plane, uint64_t Weight) {
  for (size_t Index = 0; Index < Size; ++Index) {
    const Cell Counts = Cells[Index] & CountBits;
    const uint64_t Starts = Counts >> 8;
    Sums[Index].Uses[Plane % 2] += (Starts + (Counts & 0xff)) * Weight;
    Sums[Index].Starts += Starts * Weight;
  }
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_SPILLS_H
