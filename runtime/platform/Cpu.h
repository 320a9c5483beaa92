//===- Cpu.h - Instructions that C++ cannot name ----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_PLATFORM_CPU_H
#define HEAPPROF_RUNTIME_PLATFORM_CPU_H

#include "format/Shadow.h"

#include <cstddef>
#include <cstdint>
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

struct UpdateOutcome {
  bool IsArmed;
  bool Overflowed;
};

/// Updates a counter of the calling thread's stripe, as instrumented code does.
inline UpdateOutcome addToStripe(uintptr_t Granule, shadow::Counter N) {
  UpdateOutcome Outcome;
  asm volatile("addw %3, %%gs:(%2,%2)"
               : "=@ccs"(Outcome.IsArmed), "=@ccc"(Outcome.Overflowed)
               : "r"(Granule), "r"(N));
  return Outcome;
}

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

/// On failure, updates \p Expected.
inline bool exchangeInOneStep(uint64_t &Word, uint64_t &Expected,
                              uint64_t New) {
  bool Succeeded;
  asm volatile("cmpxchgq %3, %1"
               : "=@ccz"(Succeeded), "+m"(Word), "+a"(Expected)
               : "r"(New));
  return Succeeded;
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
