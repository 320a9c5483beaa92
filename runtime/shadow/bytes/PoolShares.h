//===- PoolShares.h - What pool objects took from their arena ---*- C++ -*-===//
//
// A pool object that ends leaves a note at its address. If that is in a heap
// object, the note is found when that object is read.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_POOLSHARES_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_POOLSHARES_H

#include "runtime/shadow/bytes/GranuleFlags.h"

namespace heapprof::rt {

struct PoolShare {
  uint64_t Accesses;
  uint64_t Bytes;

  void operator+=(PoolShare Other) {
    Accesses += Other.Accesses;
    Bytes += Other.Bytes;
  }
};

class PoolShares {
public:
  static void start() { Map.start(); }
  static void clearAll() { Map.clear(); }

  static void add(uintptr_t Address, PoolShare New) {
    PoolShare &Sum = at(Address);
    std::atomic_ref(Sum.Accesses)
        .fetch_add(New.Accesses, std::memory_order_relaxed);
    std::atomic_ref(Sum.Bytes).fetch_add(New.Bytes, std::memory_order_relaxed);
    GranuleFlags::set(Address, GranuleFlags::PoolShare);
  }

  /// The sum for a granule.
  static PoolShare &at(uintptr_t Address) {
    return Map.findOrCreate(Address)
        .ByGranule[Address % RegionSize / shadow::GranuleSize];
  }

private:
  struct Leaf {
    PoolShare ByGranule[RegionSize / shadow::GranuleSize];
  };

  static inline AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_POOLSHARES_H
