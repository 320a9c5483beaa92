//===- Cpu.h - Instructions that C++ cannot name ----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_PLATFORM_CPU_H
#define HEAPPROF_RUNTIME_PLATFORM_CPU_H

#include "format/Shadow.h"

#include <cstddef>
#include <cstdint>
#include <emmintrin.h>
#include <sched.h>
#include <sys/rseq.h>

namespace heapprof::platform {

constexpr size_t CacheLineSize = 64;

/// The CPU that the calling thread is running on.
inline unsigned currentCpu() {
  // The kernel keeps this field of the thread's rseq area up to date.
  int Cpu;
  asm volatile("movl %%fs:%c2(%1), %0"
               : "=r"(Cpu)
               : "r"(__rseq_offset), "i"(offsetof(rseq, cpu_id)));
  return Cpu >= 0 ? Cpu : sched_getcpu();
}

/// Makes \p Counters the calling thread's stripe; see format/Shadow.h.
bool setThreadStripe(shadow::Counter *Counters);

/// The word at \p Offset from the start of the calling thread's stripe.
inline uint64_t wordOfStripe(int64_t Offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the segment supplies the base.
  return *reinterpret_cast<const volatile __seg_gs uint64_t *>(Offset);
}

/// Adds to a counter of the calling thread's stripe. True if it wrapped.
template <bool Atomic> bool addToStripe(uintptr_t Granule, shadow::Counter N) {
  bool Wrapped;
  if constexpr (Atomic) // NOLINT(bugprone-branch-clone): see the prefix.
    asm volatile("lock addw %2, %%gs:(%1,%1)"
                 : "=@ccc"(Wrapped)
                 : "r"(Granule), "r"(N));
  else
    asm volatile("addw %2, %%gs:(%1,%1)"
                 : "=@ccc"(Wrapped)
                 : "r"(Granule), "r"(N));
  return Wrapped;
}

/// Eight neighbouring counters.
class CounterGroup {
public:
  static constexpr size_t Size = 8;

  explicit CounterGroup(const shadow::Counter *First)
      : Lanes(_mm_loadu_si128(reinterpret_cast<const __m128i *>(First))) {}

  /// Takes all but the first \p Count, at most Size, to be zero.
  CounterGroup(const shadow::Counter *First, size_t Count)
      : CounterGroup(First) {
    static constexpr shadow::Counter Masks[2 * Size] = {
        0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff};
    Lanes = _mm_and_si128(Lanes, CounterGroup(Masks + Size - Count).Lanes);
  }

  void operator|=(CounterGroup Other) {
    Lanes = _mm_or_si128(Lanes, Other.Lanes);
  }

  bool isZero() const {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(Lanes, __m128i{})) == 0xffff;
  }

private:
  friend class CounterSum;
  __m128i Lanes;
};

/// Zeroes at least one counter by overlapping stores, and without a call.
inline void zeroCounters(shadow::Counter *First, size_t Count) {
  constexpr size_t Half = CounterGroup::Size / 2;
  if (Count < Half) {
    First[0] = First[Count / 2] = First[Count - 1] = 0;
    return;
  }
  for (size_t Index = 0; Index + Half < Count; Index += Half) {
    __builtin_memset(First + Index, 0, Half * sizeof *First);
    asm volatile(""); // The loop would become a call of memset.
  }
  __builtin_memset(First + Count - Half, 0, Half * sizeof *First);
}

class CounterSum {
public:
  void operator+=(CounterGroup Group) {
    // Summing bytes cannot overflow. The high ones are 255 times short in it.
    Bytes += _mm_sad_epu8(Group.Lanes, __m128i{});
    HighBytes += _mm_sad_epu8(_mm_srli_epi16(Group.Lanes, 8), __m128i{});
  }

  uint64_t total() const {
    const __m128i Sum = Bytes + _mm_slli_epi64(HighBytes, 8) - HighBytes;
    return Sum[0] + Sum[1];
  }

private:
  __m128i Bytes = {};
  __m128i HighBytes = {};
};

/// Makes a fresh page writable in one fault, where a read and then a write take
/// two. Changes nothing, even if another thread is writing.
inline void touch(uint32_t &Word) {
  asm volatile("lock orl $0, %0" : "+m"(Word));
}

// A signal cannot split these two, though another thread can.

/// Returns the sum.
inline uint64_t addInOneStep(uint64_t &Word, uint64_t Step) {
  uint64_t Old = Step;
  asm volatile("xaddq %0, %1" : "+r"(Old), "+m"(Word));
  return Old + Step;
}

/// Returns the word as it was.
inline uint64_t clearInOneStep(uint64_t &Word, uint64_t Bits) {
  uint64_t Old = Word;
  for (;;) {
    bool Done;
    asm volatile("cmpxchgq %3, %1"
                 : "=@ccz"(Done), "+m"(Word), "+a"(Old)
                 : "r"(Old & ~Bits));
    if (Done)
      return Old;
  }
}

/// Two words that can be replaced in one atomic step.
struct alignas(16) WordPair {
  int64_t First;
  int64_t Second;
};

/// On failure, updates \p Expected.
inline bool compareExchange(WordPair &Pair, WordPair &Expected, WordPair New) {
  bool Succeeded;
  asm volatile("lock cmpxchg16b %1"
               : "=@ccz"(Succeeded), "+m"(Pair), "+a"(Expected.First),
                 "+d"(Expected.Second)
               : "b"(New.First), "c"(New.Second)
               : "memory");
  return Succeeded;
}

} // namespace heapprof::platform

#endif // HEAPPROF_RUNTIME_PLATFORM_CPU_H
