//===- Spans.h - Counts a long range by its two ends ------------*- C++ -*-===//
//
// A *span* uses each byte from one granule up to another, once. It adds 1 at
// the first and takes 1 off at the second, so a byte's count is the running sum
// of the *edges* from the start of its object:
//
//     edges    +1   0  +1  -1   0  -1
//     counts    1   1   2   1   1   0
//
// That needs both ends to lie in one object. They do in a heap object, but a
// span of an arena may cover the objects of a pool.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_SPANS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_SPANS_H

#include "runtime/shadow/bytes/GranuleFlags.h"
#include "runtime/shadow/bytes/Planes.h"

namespace heapprof::rt {

class Spans {
public:
  struct Edge {
    /// Wraps around.
    uint64_t Change;
    /// Of the spans that begin here.
    uint64_t Accesses;
  };

  static void start() { Map.start(); }
  static void clearAll() { Map.clear(); }

  /// \p Begin and \p End are the starts of granules. \p LaneBytes is 0 or a
  /// power of 2.
  [[gnu::always_inline]] static void add(detail::Plane Which, uintptr_t Begin,
                                         uintptr_t End, size_t LaneBytes,
                                         uint64_t Times, bool Atomically) {
    const size_t Plane = Planes::own(Which);
    const auto Change = [&](uintptr_t Address, Edge &Each, uint64_t Step) {
      // An edge that was not 0 has its mark, or another thread is setting it.
      if (addTo(Each.Change, Step, Atomically) == Step || Atomically)
        GranuleFlags::set(Address, GranuleFlags::Edge);
    };
    // In this order, a dump that comes in between sees nothing too much.
    Change(End, at(Plane, End), -Times);
    Edge &First = at(Plane, Begin);
    std::atomic_thread_fence(std::memory_order_release);
    Change(Begin, First, Times);
    if (LaneBytes != 0)
      addTo(First.Accesses,
            ((End - Begin) >> std::countr_zero(LaneBytes)) * Times, Atomically);
  }

  static Edge &at(size_t Plane, uintptr_t Address) {
    const size_t Index = Address % RegionSize / shadow::GranuleSize;
    return Map.findOrCreate(Address).ByPlane[Plane][Index + (Index / GapAfter)];
  }

  static void clear(uintptr_t Address) {
    for (size_t Plane = 0; Plane < Planes::size(); ++Plane)
      if (Edge &Each = at(Plane, Address);
          Each.Change != 0 || Each.Accesses != 0)
        Each = {};
  }

private:
  /// A gap after so many edges keeps a matrix's rows out of each other's cache
  /// sets.
  static constexpr size_t GapAfter = 16;
  static constexpr size_t EdgesPerLeaf = RegionSize / shadow::GranuleSize;

  struct Leaf {
    Edge ByPlane[2 * Planes::NumStripes]
                [EdgesPerLeaf + (EdgesPerLeaf / GapAfter)];
  };

  static uint64_t addTo(uint64_t &Sum, uint64_t Step, bool Atomically) {
    return Atomically ? __atomic_add_fetch(&Sum, Step, __ATOMIC_RELAXED)
                      : arch::addInOneStep(Sum, Step);
  }

  static inline AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_SPANS_H
