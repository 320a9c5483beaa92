//===- HashMap.h - A map from words to words --------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_HASHMAP_H
#define HEAPPROF_RUNTIME_SUPPORT_HASHMAP_H

#include "runtime/os/Memory.h"
#include "runtime/support/Arena.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// Folds \p Value into \p Hash. Every bit of either affects the whole result.
inline uint64_t mix(uint64_t Hash, uint64_t Value) {
  const __uint128_t Product =
      static_cast<__uint128_t>(Hash ^ Value) * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(Product >> 64) ^ static_cast<uint64_t>(Product);
}

/// Open addressing, without erasure. A ValueT of zero means "absent". KeyT has
/// `hash()` and `==`. All zeros is a valid empty map. Not thread-safe.
template <typename KeyT, typename ValueT> class HashMap {
public:
  ValueT lookup(KeyT Key) const {
    return Entries ? entryFor(Key).Value : ValueT();
  }

  size_t size() const { return Size; }

  template <typename Visitor> void forEachKey(Visitor Visit) const {
    for (size_t Index = 0; Index < Capacity; ++Index)
      if (Entries[Index].Value)
        Visit(Entries[Index].Key);
  }

  /// \p Key must be absent.
  void insert(KeyT Key, ValueT Value) {
    // A large map trades some speed for memory.
    constexpr size_t Large = size_t{1} << 15;
    if (++Size > (Capacity < Large ? Capacity / 2 : Capacity / 4 * 3))
      grow();
    entryFor(Key) = {Key, Value};
  }

  /// \p Key may be present.
  void set(KeyT Key, ValueT Value) {
    if (lookup(Key))
      entryFor(Key).Value = Value;
    else
      insert(Key, Value);
  }

  void clear() {
    if (Entries)
      os::unmapPages(Entries, Capacity * sizeof(Entry));
    *this = HashMap();
  }

private:
  struct Entry {
    KeyT Key;
    ValueT Value;
  };

  Entry &entryFor(KeyT Key) const {
    for (size_t Index = Key.hash();; ++Index) {
      Entry &Candidate = Entries[Index & (Capacity - 1)];
      if (Candidate.Key == Key || !Candidate.Value)
        return Candidate;
    }
  }

  void grow() {
    HashMap Larger;
    Larger.Capacity = Capacity != 0 ? 2 * Capacity : 256;
    Larger.Entries =
        static_cast<Entry *>(mapOrDie(Larger.Capacity * sizeof(Entry)));
    Larger.Size = Size;
    for (size_t Index = 0; Index < Capacity; ++Index)
      if (Entries[Index].Value)
        Larger.entryFor(Entries[Index].Key) = Entries[Index];
    clear();
    *this = Larger;
  }

  Entry *Entries = nullptr;
  size_t Capacity = 0;
  size_t Size = 0;
};

/// A key that is a plain number.
struct NumberKey {
  uint64_t Number;

  uint64_t hash() const { return mix(0, Number); }
  bool operator==(const NumberKey &) const = default;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_HASHMAP_H
