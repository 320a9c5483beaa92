//===- HashIndex.h - Finds the entries of a table by value ------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_HASHINDEX_H
#define HEAPPROF_RUNTIME_SUPPORT_HASHINDEX_H

#include "runtime/support/ScratchArray.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// A hash set of IDs, none of which is 0. It is a fraction of the size of a
/// HashMap, since it stores no keys: \p KeyOf reads the key of an ID from the
/// table that is indexed. A key has `hash()` and `==`. Not thread-safe.
template <auto KeyOf> class HashIndex {
public:
  using Key = decltype(KeyOf(0));

  /// Returns 0 if no ID has that key.
  uint32_t lookup(Key Wanted) const {
    if (Size == 0)
      return 0;
    for (size_t Index = Wanted.hash();; ++Index)
      if (const uint32_t Id = at(Index); Id == 0 || KeyOf(Id) == Wanted)
        return Id;
  }

  /// The key of \p Id must be absent.
  void insert(uint32_t Id) {
    if (2 * ++Size > Ids.size())
      grow();
    place(Id);
  }

private:
  uint32_t &at(size_t Index) const { return Ids[Index & (Ids.size() - 1)]; }

  void place(uint32_t Id) {
    size_t Index = KeyOf(Id).hash();
    while (at(Index) != 0)
      ++Index;
    at(Index) = Id;
  }

  void grow() {
    ScratchArray<uint32_t> Old = Ids;
    Ids = {};
    Ids.reset(Old.size() != 0 ? 2 * Old.size()
                              : arch::MinPageSize / sizeof(uint32_t));
    for (size_t Index = 0; Index < Old.size(); ++Index)
      if (Old[Index] != 0)
        place(Old[Index]);
    Old.reset(0);
  }

  ScratchArray<uint32_t> Ids;
  size_t Size = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_HASHINDEX_H
