//===- GranuleFlags.h - Where counts lie outside the cells ------*- C++ -*-===//
//
// Most granules have all their counts in cells. A byte for each says which of
// the other tables to look in. Setting a flag is a release and reading it an
// acquire, so whoever sees one also sees the mark of its card.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_GRANULEFLAGS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_GRANULEFLAGS_H

#include "format/Shadow.h"
#include "runtime/support/CardTable.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

namespace heapprof::rt {

class GranuleFlags {
public:
  enum Kind : uint8_t {
    Spilled = 1,
    SpilledTwice = 2,
    Edge = 4,
    Parked = 8,
    PoolShare = 16,
  };

  static void start() {
    Map.start();
    Cards.start();
  }
  static void clearAll() {
    Map.clear();
    Cards.clear();
  }

  static void set(uintptr_t Address, Kind Which) {
    std::atomic_ref Mark(Map.findOrCreate(Address).at(Address));
    if ((Mark.load(std::memory_order_acquire) & Which) == 0) [[unlikely]] {
      Cards.mark(Address, 1);
      Mark.fetch_or(Which, std::memory_order_release);
    }
  }

  /// The first address of the range that is in a marked granule, or else \p
  /// End.
  [[gnu::always_inline]] static uintptr_t next(uintptr_t Begin, uintptr_t End) {
    for (uintptr_t Stop; (Begin = Cards.next({Begin, End})) != End;
         Begin = Stop) {
      Stop = std::min(End, alignUp(Begin + 1, CardTable::CardSize));
      if (const uintptr_t Found = nextOnCard(Begin, Stop); Found != Stop)
        return Found;
    }
    return End;
  }

  /// All granules of \p Range have been cleared.
  static void forgetCards(AddressRange Range) { Cards.unmarkWithin(Range); }

  // These are for an address that `next` has found.

  static unsigned kindsAt(uintptr_t Address) {
    return std::atomic_ref(Map.find(Address)->at(Address))
        .load(std::memory_order_acquire);
  }
  static void clear(uintptr_t Address) { Map.find(Address)->at(Address) = 0; }

  static void prefetch(uintptr_t Address) {
    if (Leaf *Data = Map.find(Address))
      __builtin_prefetch(&Data->at(Address));
  }

private:
  struct Leaf {
    /// The spare ones stay 0.
    uint8_t Kinds[(RegionSize / shadow::GranuleSize) + 8];

    uint8_t &at(uintptr_t Address) {
      return Kinds[Address % RegionSize / shadow::GranuleSize];
    }
  };

  static uintptr_t nextOnCard(uintptr_t Begin, uintptr_t End) {
    using shadow::GranuleSize;
    Leaf &Data = *Map.find(Begin);
    for (uintptr_t Next = alignDown(Begin, GranuleSize); Next < End;
         Next += 8 * GranuleSize) {
      uint64_t Eight;
      __builtin_memcpy(&Eight, &Data.at(Next), sizeof Eight);
      if (Eight != 0)
        return std::clamp(Next + (std::countr_zero(Eight) / 8 * GranuleSize),
                          Begin, End);
    }
    return End;
  }

  static inline AddressMap<Leaf> Map;
  static inline CardTable Cards;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_GRANULEFLAGS_H
