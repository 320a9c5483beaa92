//===- Carries.h - What does not fit in the counters ------------*- C++ -*-===//
//
// A 64-bit count per granule, shared by all stripes. Few granules ever have
// one, so a flag per page says whether there is any to look for.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_CARRIES_H
#define HEAPPROF_RUNTIME_SHADOW_CARRIES_H

#include "format/Shadow.h"
#include "runtime/support/AddressMap.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

/// The granules [First, First + Count), of which there is at least one.
struct Granules {
  uintptr_t First;
  size_t Count;

  static Granules covering(uintptr_t Address, size_t Size) {
    const uintptr_t First = Address >> shadow::GranuleShift;
    const uintptr_t Last =
        (Address + Size - (Size != 0 ? 1 : 0)) >> shadow::GranuleShift;
    return {First, Last - First + 1};
  }

  uintptr_t end() const { return First + Count; }
};

class Carries {
public:
  static void start() { Map.start(); }

  /// Atomic, and safe in a signal handler.
  static void add(uintptr_t Granule, uint64_t Count);

  /// A quick test, for a range within two pages, that errs towards true.
  static bool mayHaveAny(Granules Range) {
    return suspicionOf(Range.First).load(std::memory_order_relaxed) |
           suspicionOf(Range.end() - 1).load(std::memory_order_relaxed);
  }

  static uint64_t sum(Granules Range);
  static void clear(Granules Range);
  static void clearAll() { Map.clear(); }

private:
  static constexpr size_t GranulesPerLeaf = RegionSize / shadow::GranuleSize;
  static constexpr size_t GranulesPerPage =
      platform::PageSize / shadow::GranuleSize;

  struct Leaf {
    std::atomic<uint64_t> Counts[GranulesPerLeaf];
    mutable std::atomic<bool> Flags[GranulesPerLeaf / GranulesPerPage];

    std::atomic<bool> &flagFor(uintptr_t Granule) const {
      return Flags[Granule % GranulesPerLeaf / GranulesPerPage];
    }
  };

  /// Set if any of the pages that share it has ever had a carry.
  static std::atomic<uint8_t> &suspicionOf(uintptr_t Granule) {
    return Suspects[Granule / GranulesPerPage % std::size(Suspects)];
  }

  template <typename Visitor>
  static void forEachFlaggedPage(Granules Range, Visitor Visit);

  static inline AddressMap<Leaf> Map;
  static inline std::atomic<uint8_t> Suspects[size_t{1} << 16];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_CARRIES_H
