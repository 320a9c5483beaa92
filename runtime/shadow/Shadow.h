//===- Shadow.h - Counts accesses, and reads the counts ---------*- C++ -*-===//
//
// Anything may have dirtied a granule before it becomes part of an object: the
// object's predecessor, a stack, a mapped file. So counters are cleared when an
// object begins, and only read when it ends.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_SHADOW_H
#define HEAPPROF_RUNTIME_SHADOW_SHADOW_H

#include "format/Detail.h"
#include "format/Shadow.h"
#include "runtime/Flavor.h"
#include "runtime/platform/Cpu.h"
#include "runtime/shadow/ByteCounts.h"
#include "runtime/shadow/Carries.h"
#include "runtime/shadow/Stripes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

class Shadow {
public:
  // In the preloaded library, these do nothing and all sums are 0.

  static void start() {
    if (IsPreloaded)
      return;
    Stripes::start();
    Carries::start();
  }

  static void restartAfterFork() {
    if (IsPreloaded)
      return;
    Stripes::restartAfterFork();
    Carries::clearAll();
  }

  /// Counts one operand of a block operation. Never loses counts to a race.
  [[gnu::always_inline]] static void countBlock(const void *Begin, size_t Bytes,
                                                detail::Plane Use) {
    const auto Address = reinterpret_cast<uintptr_t>(Begin);
    constexpr size_t MaxBytes = 8 * (shadow::CounterRange - 1);
    if (Bytes - 1 >= MaxBytes || Stripes::needCare()) [[unlikely]] {
      if (Planes::areActive())
        ByteCounts::countBlock(Address, Bytes, Use);
      else
        countAnyBlock(Address, Bytes);
    } else if (platform::addToStripe<false>(Address >> shadow::GranuleShift,
                                            (Bytes + 7) / 8)) [[unlikely]] {
      carry(Address >> shadow::GranuleShift);
    }
  }

  static void prefetch(uintptr_t Address) {
    if (!IsPreloaded)
      __builtin_prefetch(Stripes::counters(Stripes::own()) +
                         (Address >> shadow::GranuleShift));
  }

  [[gnu::always_inline]] static uint64_t sum(Granules Range) {
    if (IsPreloaded)
      return 0;
    if (Range.Count > Group::Size || Carries::mayHaveAny(Range)) [[unlikely]]
      return sumAny(Range);
    platform::CounterSum Sum;
    for (unsigned Index = Stripes::size(); Index-- != 0;)
      Sum += Group(Stripes::counters(Index) + Range.First, Range.Count);
    return Sum.total();
  }

  /// Writes no counter outside \p Range, where other threads may be counting.
  [[gnu::always_inline]] static void clear(Granules Range,
                                           bool SoonUsed = true) {
    if (IsPreloaded)
      return;
    if (Range.Count > Group::Size || Carries::mayHaveAny(Range)) [[unlikely]] {
      clearAny(Range);
      return;
    }
    // Writing would take another thread's cache line, or make its page real.
    const unsigned Own = Stripes::own();
    for (unsigned Index = Stripes::size(); Index-- != 0;) {
      shadow::Counter *First = Stripes::counters(Index) + Range.First;
      if ((SoonUsed && Index == Own) || !Group(First, Range.Count).isZero())
        platform::zeroCounters(First, Range.Count);
    }
  }

  /// Gives back the memory that a large object's counters take.
  static void release(Granules Range) {
    if (!IsPreloaded && Range.Count >= ManyGranules) [[unlikely]]
      clearAny(Range);
  }

private:
  using Group = platform::CounterGroup;

  /// From here on, asking the kernel beats looking at every counter.
  static constexpr size_t ManyGranules =
      (size_t{2} << 20) / shadow::GranuleSize;

  /// These spare an interceptor from saving its arguments.
  [[clang::preserve_most]] static void countAnyBlock(uintptr_t Address,
                                                     size_t Bytes);
  [[clang::preserve_most]] static void carry(uintptr_t Granule);

  static uint64_t sumAny(Granules Range);
  static void clearAny(Granules Range);
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_SHADOW_H
