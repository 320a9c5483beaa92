//===- GranuleCounts.h - Counts accesses, and reads the counts --*- C++ -*-===//
//
// Anything may have dirtied a granule before it becomes part of an object: the
// object's predecessor, a stack, a mapped file. So counters are cleared when an
// object begins, and only read when it ends.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SHADOW_GRANULES_GRANULECOUNTS_H
#define HEAPPROF_RUNTIME_SHADOW_GRANULES_GRANULECOUNTS_H

#include "format/Shadow.h"
#include "runtime/arch/Arch.h"
#include "runtime/shadow/Arming.h"
#include "runtime/shadow/Stripes.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace heapprof::rt {

/// The granules [First, First + Count), of which there is at least one.
struct Granules {
  uintptr_t First;
  size_t Count;

  static Granules covering(uintptr_t Address, size_t Size) {
    const uintptr_t First = Address >> shadow::GranuleShift;
    const uintptr_t Last =
        (Address + Size - (Size != 0 ? 1 : 0)) >> shadow::GranuleShift;
    return {First, Last - First + 1};
  }

  uintptr_t end() const { return First + Count; }
  AddressRange addresses() const {
    return {First << shadow::GranuleShift, end() << shadow::GranuleShift};
  }
};

class GranuleCounts {
public:
  static void start() {
    if constexpr (!IsPreloaded)
      TheStripes.start();
    Counters.Cards.start();
    Carries.start();
  }

  static void restartAfterFork() {
    TheStripes.restartAfterFork();
    Counters.Cards.clear();
    Carries.clear();
  }

  /// Counts one operand of a block operation in a single instruction. Returns
  /// false, having done nothing, if that might not be exact.
  [[gnu::always_inline]] static bool tryToCountBlock(uintptr_t Address,
                                                     size_t Bytes) {
    constexpr size_t MaxBytes = 8 * (shadow::InlineLimit - 1);
    if (Bytes - 1 >= MaxBytes || TheStripes.needSlowUpdates()) [[unlikely]]
      return false;
    const uintptr_t Granule = Address >> shadow::GranuleShift;
    if (const auto [IsArmed, Overflowed] =
            arch::addToStripe(Granule, (Bytes + 7) / 8);
        !IsArmed) [[unlikely]]
      arm(Granule, Overflowed);
    return true;
  }

  // These are for the calling thread's stripe, and safe in a signal handler.
  // They spare an interceptor from saving its arguments.

  /// See HEAPPROF_ADD_FUNCTION.
  [[clang::preserve_most]] static void add(uintptr_t Granule, uint64_t Count);
  /// See HEAPPROF_ARM_FUNCTION.
  [[clang::preserve_most]] static void arm(uintptr_t Granule, bool Overflowed);
  /// The same after an update that may have raced with another.
  static void armAfterRacyOverflow(uintptr_t Granule);

  /// False only if nothing in \p Range has been counted.
  static bool isUsed(AddressRange Range) {
    return Counters.Cards.next(Range) != Range.End;
  }

  static void prefetch(uintptr_t Address) {
    __builtin_prefetch(Layout::at(Stripes::own(), Address));
  }

  [[gnu::always_inline]] static uint64_t sum(Granules Range) {
    // A counter that this thread found armed must be found marked as well.
    std::atomic_thread_fence(std::memory_order_acquire);
    const auto [Begin, End] = Range.addresses();
    unsigned Marks = Counters.Cards.at(Begin) | Counters.Cards.at(End - 1);
    if (Range.Count > arch::VectorSize || Marks >= HasCarries) [[unlikely]]
      return sumAny(Range);
    arch::Sums Sum = {};
    for (; Marks != 0; Marks &= Marks - 1)
      Sum += sumFirst(Layout::at(std::countr_zero(Marks), Begin), Range.Count);
    return arch::total(Sum);
  }

  /// Writes no counter outside \p Range, where other threads may be counting.
  [[gnu::always_inline]] static void clear(Granules Range) {
    const auto [Begin, End] = Range.addresses();
    const unsigned Marks = Counters.Cards.at(Begin);
    const unsigned Own = 1U << Stripes::own();
    if (Range.Count > arch::VectorSize || Marks >= HasCarries ||
        Marks != Counters.Cards.at(End - 1)) [[unlikely]] {
      clearAny(Range);
      return;
    }
    // Unlike looking first, writing does not wait for the cache. But it would
    // take another thread's line from it.
    if ((Marks & Own) != 0)
      arch::fillLanes(Layout::at(Stripes::own(), Begin), Range.Count,
                      shadow::Armed);
    if ((Marks & ~Own) != 0)
      Counters.clearPart({Begin, End}, Marks & ~Own, /*MayDisarm=*/false);
  }

  /// Gives back the memory that a large object's counters take.
  static void release(Granules Range) {
    if (Range.Count * shadow::GranuleSize >= decltype(Counters)::ReleaseFrom)
        [[unlikely]]
      Counters.release(Range.addresses());
  }

private:
  struct Layout {
    static constexpr unsigned NumTables = Stripes::MaxStripes;
    static constexpr size_t BytesPerCounter = shadow::GranuleSize;
    static constexpr uint16_t Armed = shadow::Armed;

    static uint16_t *at(unsigned Stripe, uintptr_t Address) {
      return TheStripes.counters(Stripe) + (Address >> shadow::GranuleShift);
    }
  };

  /// The mark, above those of the stripes, of a card that has any carries.
  static constexpr unsigned HasCarries = 1U << Stripes::MaxStripes;

  /// What the counters of each granule could not hold, in all stripes.
  struct CarryLeaf {
    std::atomic<uint64_t> Counts[RegionSize / shadow::GranuleSize];
  };

  /// Adds up at most a vector's worth of counters.
  static arch::Sums sumFirst(const uint16_t *First, size_t Count) {
    return arch::sumPairs(arch::vectorAt(First) & (shadow::Armed - 1) &
                          arch::firstLanes(Count));
  }

  static std::span<std::atomic<uint64_t>> carriesOf(AddressRange OnOneCard);
  static shadow::Counter setArmed(uintptr_t Granule);
  static void carry(uintptr_t Granule, uint64_t Count);
  static uint64_t sumAny(Granules Range);
  static void clearAny(Granules Range);

  static inline Arming<Layout> Counters;
  static inline AddressMap<CarryLeaf> Carries;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SHADOW_GRANULES_GRANULECOUNTS_H
