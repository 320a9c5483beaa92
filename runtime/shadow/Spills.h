//===- Spills.h - What does not fit in the cells ----------------*- C++ -*-===//
//
// A count has three digits. The first is in its cell. The second is in a cell
// just like it, and counts in Units. Only the bytes that are used over 8,000
// times need the third, which has 64 bits.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_SPILLS_H
#define HEAPPROF_RUNTIME_SHADOW_SPILLS_H

#include "runtime/shadow/Planes.h"
#include "runtime/shadow/WideCounts.h"

namespace heapprof::rt {

/// A *quad* is four cells as one word, of which the first has an aligned
/// address.
constexpr size_t QuadSize = sizeof(uint64_t) / sizeof(Cell);

constexpr uint64_t SpillBits = detail::SpillFrom * 0x0101010101010101U;

inline bool isFull(uint64_t Counts) { return (Counts & SpillBits) != 0; }

/// Returns the sum.
inline uint64_t addToQuad(Cell *First, uint64_t Steps, bool Atomically) {
  auto &Counts = *reinterpret_cast<uint64_t *>(First);
  return Atomically ? __atomic_add_fetch(&Counts, Steps, __ATOMIC_RELAXED)
                    : platform::addInOneStep(Counts, Steps);
}

class Spills {
public:
  /// With less than SpillFrom, a spill can take along the counts beside it that
  /// would soon be due. Each spill tends to miss the cache.
  static constexpr unsigned Unit = detail::SpillFrom / 2;

  static void start();
  static void clearAll();

  // These are for the calling thread's stripe.

  /// Brings each count of a range below SpillFrom. If not \p Atomically, it
  /// takes the range to be in a heap object, and spills the cells around it
  /// too.
  static void take(detail::Plane Which, uintptr_t Begin, size_t Size,
                   bool Atomically);
  /// Adds \p Units to each count of a quad for which \p Steps has a 1.
  static void add(detail::Plane Which, uintptr_t Address, uint64_t Steps,
                  uint64_t Units, bool Atomically);

  /// The interrupted code may be about to store cells that it has loaded, so a
  /// signal handler must spill no others than its own.
  class InSignalHandler {
  public:
    InSignalHandler() { ++HandlerDepth; }
    InSignalHandler(const InSignalHandler &) = delete;
    InSignalHandler &operator=(const InSignalHandler &) = delete;
    ~InSignalHandler() { --HandlerDepth; }
  };

  /// See HEAPPROF_LANES_FUNCTION.
  static void addAccesses(uintptr_t Address, uint64_t Count);

  // These take a part of one granule, and its Marks.

  static void addTo(WideCount *Sums, uintptr_t Begin, size_t Size,
                    unsigned Kinds);
  static void clear(uintptr_t Begin, size_t Size, unsigned Kinds);

private:
  static inline thread_local unsigned HandlerDepth = 0;
};

/// Adds \p Weight times what \p Size consecutive cells of a plane have counted.
inline void addCells(WideCount *Sums, const Cell *Cells, size_t Size,
                     size_t Plane, uint64_t Weight) {
  for (size_t Index = 0; Index < Size; ++Index) {
    const uint64_t Starts = Cells[Index] >> 8;
    Sums[Index].Uses[Plane % 2] += (Starts + (Cells[Index] & 0xff)) * Weight;
    Sums[Index].Starts += Starts * Weight;
  }
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_SPILLS_H
