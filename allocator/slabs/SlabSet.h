//===- SlabSet.h - A set of slabs, by their numbers -------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_SLABSET_H
#define HEAPPROF_ALLOCATOR_SLABS_SLABSET_H

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace heapprof::alloc {

/// A bitmap with a second level, so that finding the lowest member is quick.
/// All zeros is the empty set.
template <size_t Limit> class SlabSet {
public:
  size_t size() const { return Size; }

  bool contains(size_t Number) const {
    return (Words[Number / 64] & bit(Number)) != 0;
  }

  /// Counts the members of a range that consists of whole words.
  size_t count(size_t First, size_t Length) const {
    size_t Count = 0;
    for (size_t Word = First / 64; Word != (First + Length) / 64; ++Word)
      Count += std::popcount(Words[Word]);
    return Count;
  }

  /// The set must not be empty.
  size_t lowest() {
    while (Summary[FirstSummary] == 0)
      ++FirstSummary;
    const size_t Word =
        (FirstSummary * 64) + std::countr_zero(Summary[FirstSummary]);
    return (Word * 64) + std::countr_zero(Words[Word]);
  }

  void insert(size_t Number) {
    Words[Number / 64] |= bit(Number);
    Summary[Number / 64 / 64] |= bit(Number / 64);
    FirstSummary = std::min(FirstSummary, Number / 64 / 64);
    ++Size;
  }

  void erase(size_t Number) {
    Words[Number / 64] &= ~bit(Number);
    if (Words[Number / 64] == 0)
      Summary[Number / 64 / 64] &= ~bit(Number / 64);
    --Size;
  }

private:
  static uint64_t bit(size_t Number) { return uint64_t{1} << (Number % 64); }

  size_t Size = 0;
  /// The summary is 0 before this index.
  size_t FirstSummary = 0;
  uint64_t Summary[Limit / 64 / 64] = {};
  uint64_t Words[Limit / 64] = {};
};

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_SLABSET_H
