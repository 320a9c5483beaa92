//===- ByteCounts.h - Counts the use of each byte ---------------*- C++ -*-===//
//
// A byte's count is the sum of what Planes, Spills and Spans have for it, and
// of what is *parked*: an arena's counts for bytes that a pool has since handed
// out. As with Shadow, an object's counts are cleared when it begins, and only
// read when it ends.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_BYTES_BYTECOUNTS_H
#define HEAPPROF_RUNTIME_SHADOW_BYTES_BYTECOUNTS_H

#include "runtime/shadow/bytes/GranuleFlags.h"
#include "runtime/shadow/bytes/Planes.h"
#include "runtime/shadow/bytes/WideCounts.h"

namespace heapprof::rt {

class ByteCounts {
public:
  /// Needs no thread-local storage and no libc.
  static void start();
  static void restartAfterFork();

  /// See HEAPPROF_READ_FUNCTION.
  static void count(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                    size_t LaneBytes);
  /// The same for an operand of a libc function, sparing its interceptor from
  /// saving any argument.
  [[clang::preserve_most]] static void countBlock(uintptr_t Begin, size_t Bytes,
                                                  detail::Plane Which);
  static void countRepeatedly(detail::Plane Which, uintptr_t Begin,
                              size_t Bytes, size_t LaneBytes, uint64_t Times);
  /// See HEAPPROF_UPDATE_FUNCTION.
  static void update(uintptr_t Begin, const detail::Update &What);

  /// Prepares for a heap object.
  static void clear(uintptr_t Begin, size_t Size);
  /// Gives back the memory that a large heap object's counts take.
  static void release(uintptr_t Begin, size_t Size) {
    if (Size >= Planes::releaseFrom())
      Planes::release({Begin, Begin + Size});
  }
  /// Prepares for a pool object. What the range has counted stays with its
  /// arena.
  static void park(uintptr_t Begin, size_t Size);
  /// Zeroes what a pool object has counted.
  static void wipe(uintptr_t Begin, size_t Size);

  /// False only if nothing in \p Range has been counted.
  static bool isUsed(AddressRange Range) {
    return Planes::cards().next(Range) != Range.End ||
           GranuleFlags::next(Range.Begin, Range.End) != Range.End;
  }

  /// For an object that is about to begin or end.
  static void prefetch(uintptr_t Address) {
    Planes::prefetch(Address);
    GranuleFlags::prefetch(Address);
  }

  /// Between these two, other threads may go on counting as objects are read.
  static void beginReading() { SpanBlockers += OneReading; }
  static void endReading() { SpanBlockers -= OneReading; }

private:
  friend class ByteReader;

  static constexpr unsigned HasPools = 1;
  static constexpr unsigned OneReading = 2;

  /// Whether another thread may write the cells beside an access.
  static bool mayRace() {
    return TheStripes.ownIsShared() ||
           (SpanBlockers.load(std::memory_order_relaxed) & HasPools) != 0;
  }

  static bool suitsSpan(size_t Bytes);

  template <auto CountAny, auto AddToQuads>
  static void countWith(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                        size_t LaneBytes);
  static void countAny(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                       size_t LaneBytes);

  /// Any of them rules out spans.
  static inline std::atomic<unsigned> SpanBlockers;
  static inline WideCounts Parked;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_BYTES_BYTECOUNTS_H
