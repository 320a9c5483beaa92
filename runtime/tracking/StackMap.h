//===- StackMap.h - The account of each stack of a thread -------*- C++ -*-===//
//
// A stack that has a context of its own stays in the map. But endlessly many
// stacks can be *merged* into a folded context, or into the overflow one, so
// each of those only stays until another takes its place.
//
// A program with merged stacks thus looks up many that are absent. A small
// Bloom filter spares most of those a cache miss in the large table.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_STACKMAP_H
#define HEAPPROF_RUNTIME_TRACKING_STACKMAP_H

#include "runtime/stacks/KnownStacks.h"
#include "runtime/support/HashMap.h"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace heapprof::rt {

struct Account;

/// Belongs to one thread.
class StackMap {
public:
  /// Null if the stack is absent.
  [[gnu::always_inline]] Account *lookup(StackKey Key) const {
    if (!Merged)
      return Whole.lookup(Key);
    if (const Entry &Recent = Merged->entryFor(Key); Recent.Key == Key)
      return Recent.Found;
    return Merged->mayBeWhole(Key) ? Whole.lookup(Key) : nullptr;
  }

  // For these two, \p Key must be absent.

  void insertWhole(StackKey Key, Account &Found) {
    Whole.insert(Key, &Found);
    if (Merged)
      Merged->noteWhole(Key);
  }

  void insertMerged(StackKey Key, Account &Found) {
    if (!Merged) [[unlikely]] {
      Merged = static_cast<MergedStacks *>(mapOrDie(sizeof(MergedStacks)));
      Whole.forEachKey([&](StackKey Each) { Merged->noteWhole(Each); });
    }
    Merged->entryFor(Key) = {Key, &Found};
  }

  void clear() {
    Whole.clear();
    if (Merged)
      os::unmapPages(std::exchange(Merged, nullptr), sizeof(MergedStacks));
  }

private:
  struct Entry {
    StackKey Key;
    Account *Found;
  };

  struct MergedStacks {
    static constexpr size_t NumEntries = 2048;
    static constexpr size_t NumFilterWords = 2048;

    Entry Entries[NumEntries];
    /// Each whole stack sets two bits of one word.
    uint64_t Filter[NumFilterWords];

    Entry &entryFor(StackKey Key) { return Entries[Key.Hash % NumEntries]; }

    static uint64_t bitsOf(StackKey Key) {
      return (uint64_t{1} << (Key.Hash >> 32) % 64) |
             (uint64_t{1} << (Key.Hash >> 48) % 64);
    }
    void noteWhole(StackKey Key) {
      Filter[Key.Hash % NumFilterWords] |= bitsOf(Key);
    }
    bool mayBeWhole(StackKey Key) const {
      return (~Filter[Key.Hash % NumFilterWords] & bitsOf(Key)) == 0;
    }
  };

  HashMap<StackKey, Account *> Whole;
  /// Null until there is one.
  MergedStacks *Merged = nullptr;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_STACKMAP_H
