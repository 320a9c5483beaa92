//===- WideCounts.h - 64-bit counts for each byte ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_WIDECOUNTS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_WIDECOUNTS_H

#include "runtime/support/AddressMap.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

struct WideCount {
  /// By detail::Plane.
  uint64_t Uses[2];
  uint64_t Starts;

  void operator+=(const WideCount &Other) {
    Uses[0] += Other.Uses[0];
    Uses[1] += Other.Uses[1];
    Starts += Other.Starts;
  }
};

/// It takes 24 times the memory of the bytes that have any, so few should.
class WideCounts {
public:
  void start() { Map.start(); }
  void clearAll() { Map.clear(); }

  /// The counts of a granule are consecutive.
  WideCount &at(uintptr_t Address) {
    return Map.findOrCreate(Address).Counts[Address % RegionSize];
  }

  // These take a part of one granule.

  void addTo(WideCount *Sums, uintptr_t Begin, size_t Size) {
    const WideCount *Counts = &at(Begin);
    for (size_t Index = 0; Index < Size; ++Index)
      Sums[Index] += Counts[Index];
  }

  void clear(uintptr_t Begin, size_t Size) {
    for (WideCount *Next = &at(Begin), *End = Next + Size; Next != End; ++Next)
      *Next = {};
  }

private:
  struct Leaf {
    WideCount Counts[RegionSize];
  };

  AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_WIDECOUNTS_H
