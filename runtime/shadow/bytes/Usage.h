//===- Usage.h - Which bytes of some objects were used ----------*- C++ -*-===//
//
// All zeros is the empty set.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_USAGE_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_USAGE_H

#include "format/Detail.h"
#include "format/RawProfile.h"
#include "runtime/shadow/bytes/ByteReader.h"
#include "runtime/support/Arena.h"

#include <cstdint>
#include <span>

namespace heapprof::rt {

class Usage {
public:
  /// Reads an object from its start. \p Shape may be null. Returns its
  /// accesses.
  uint64_t addObject(ByteReader &Reader, size_t Size, const detail::Type *Shape,
                     Arena &Memory);
  void add(const Usage &Other, Arena &Memory);
  void clear();

  /// The counts by offset, as the raw file stores them. Nothing may be added
  /// afterwards.
  std::span<const raw::Stretch> stretches(const detail::Type *Shape,
                                          Arena &Memory);

  raw::ByteTotals Totals;
  raw::Sharing Shared;
  /// Objects whose type the compiler announced.
  uint64_t TypedObjects;

private:
  class Adder;

  uint64_t addPart(ByteReader &Reader, size_t Size, uint32_t NumOffsets,
                   size_t Period, Arena &Memory);
  void reserve(uint32_t Count, Arena &Memory);
  void grow(uint32_t Count, Arena &Memory);
  void makeRoomInRecent(uint32_t Words);
  void settle();
  /// Adds up the elements of an array. Returns how many offsets there are.
  uint32_t finish(const detail::Type *Shape);

  /// An offset's count is the sum of these two. Each has Capacity reads, then
  /// Capacity writes. Those of an array run on past the size of its element.
  uint64_t *Settled;
  uint32_t *Recent;
  /// Recent is the sum of at most so many words.
  uint32_t RecentWords;
  uint32_t Capacity;
  /// Those from here on are 0.
  uint32_t InUse;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_USAGE_H
