//===- WideCounts.h - Counts that have left the planes ----------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SHADOW_WIDECOUNTS_H
#define HEAPPROF_RUNTIME_SHADOW_WIDECOUNTS_H

#include "runtime/support/AddressMap.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

/// 64-bit counts for each byte. Few bytes ever have any, so a flag for each
/// group of them says whether to look.
class WideCounts {
public:
  /// The entries of an aligned group are consecutive.
  static constexpr size_t GroupSize = 16;

  struct Entry {
    /// By detail::Plane.
    uint64_t Uses[2];
    uint64_t Starts;
  };

  void start() { Map.start(); }
  void clearAll() { Map.clear(); }

  Entry &at(uintptr_t Address) {
    Leaf &Data = Map.findOrCreate(Address);
    Data.flagFor(Address).store(true, std::memory_order_relaxed);
    return Data.Entries[Address % RegionSize];
  }

  /// Null if the byte has no counts.
  const Entry *find(uintptr_t Address) const {
    Leaf *Data = Map.find(Address);
    return Data && Data->flagFor(Address).load(std::memory_order_relaxed)
               ? &Data->Entries[Address % RegionSize]
               : nullptr;
  }

  /// Errs towards true.
  bool mayHaveAny(uintptr_t Begin, uintptr_t End) const {
    bool Any = false;
    forEachFlaggedGroup(Begin, End,
                        [&](Leaf &, uintptr_t, uintptr_t) { Any = true; });
    return Any;
  }

  void clear(uintptr_t Begin, uintptr_t End) {
    forEachFlaggedGroup(
        Begin, End, [](Leaf &Data, uintptr_t From, uintptr_t To) {
          __builtin_memset(&Data.Entries[From % RegionSize], 0,
                           (To - From) * sizeof(Entry));
          if (To - From == GroupSize)
            Data.flagFor(From).store(false, std::memory_order_relaxed);
        });
  }

private:
  struct Leaf {
    Entry Entries[RegionSize];
    std::atomic<bool> Flags[RegionSize / GroupSize];

    std::atomic<bool> &flagFor(uintptr_t Address) {
      return Flags[Address % RegionSize / GroupSize];
    }
  };

  template <typename Visitor>
  void forEachFlaggedGroup(uintptr_t Begin, uintptr_t End,
                           Visitor Visit) const {
    while (Begin < End) {
      const uintptr_t Stop =
          std::min(End, platform::alignUp(Begin + 1, RegionSize));
      if (Leaf *Data = Map.find(Begin))
        for (uintptr_t Next = 0; Begin < Stop; Begin = Next) {
          Next = std::min(Stop, platform::alignUp(Begin + 1, GroupSize));
          if (Data->flagFor(Begin).load(std::memory_order_relaxed))
            Visit(*Data, Begin, Next);
        }
      Begin = Stop;
    }
  }

  AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_WIDECOUNTS_H
