//===- Cpu.h - Instructions that C++ cannot name ----------------*- C++ -*-===//
//
// See x86_64/Cpu.h for the contracts.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_AARCH64_CPU_H
#define HEAPPROF_RUNTIME_ARCH_AARCH64_CPU_H

#include "format/AddressSpace.h"

#include <asm/hwcap.h>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <elf.h>

namespace heapprof::rt::arch {

constexpr size_t CacheLineSize = 64;

constexpr size_t MinPageSize = size_t{4} << 10;
constexpr size_t MaxPageSize = size_t{64} << 10;
constexpr unsigned MinAddressBits = 36;
constexpr unsigned MaxAddressBits = AArch64AddressBits;

/// It is below position-independent executables even with 39 bits.
constexpr uintptr_t UnusedAddress = 0x50'0000'0000;

constexpr uintptr_t TagBits = uintptr_t{0xff} << 56;
constexpr bool mayCheckTags(uint64_t Capabilities) {
  return (Capabilities & HWCAP2_MTE) != 0;
}

inline long enterKernel(long Number, const long (&Arguments)[6]) {
  register long Call asm("x8") = Number;
  register long First asm("x0") = Arguments[0];
  register long Second asm("x1") = Arguments[1];
  register long Third asm("x2") = Arguments[2];
  register long Fourth asm("x3") = Arguments[3];
  register long Fifth asm("x4") = Arguments[4];
  register long Sixth asm("x5") = Arguments[5];
  asm volatile("svc #0"
               : "+r"(First)
               : "r"(Call), "r"(Second), "r"(Third), "r"(Fourth), "r"(Fifth),
                 "r"(Sixth)
               : "memory");
  return First;
}

template <size_t Offset> int threadLocalInt(ptrdiff_t Base) {
  return *reinterpret_cast<const volatile int *>(
      static_cast<const char *>(__builtin_thread_pointer()) + Base + Offset);
}

/// The counter's frequency is anywhere from a few megahertz to a gigahertz.
inline unsigned TimeCounterShift = 0;

inline uint64_t readTimeCounter() {
  return __builtin_arm_rsr64("cntvct_el0") << TimeCounterShift;
}

inline bool prepareTimeCounter() {
  // Faulty firmware leaves this unset.
  const uint64_t Hertz = __builtin_arm_rsr64("cntfrq_el0");
  if (Hertz == 0)
    return false;
  TimeCounterShift = std::bit_width(uint64_t{700'000'000} / Hertz);
  return true;
}

constexpr bool storesAddress(uint32_t Relocation) {
  return Relocation == R_AARCH64_JUMP_SLOT ||
         Relocation == R_AARCH64_GLOB_DAT || Relocation == R_AARCH64_ABS64;
}

inline void touch(uint32_t &Word) {
  // The compiler would turn an addition of 0 into a load.
  uint32_t Zero = 0;
  asm("" : "+r"(Zero));
  std::atomic_ref(Word).fetch_or(Zero, std::memory_order_relaxed);
}

// Only an atomic operation is safe from a signal.

inline uint64_t addInOneStep(uint64_t &Word, uint64_t Step) {
  return std::atomic_ref(Word).fetch_add(Step, std::memory_order_relaxed) +
         Step;
}

inline bool exchangeInOneStep(uint64_t &Word, uint64_t &Expected,
                              uint64_t New) {
  return std::atomic_ref(Word).compare_exchange_strong(
      Expected, New, std::memory_order_relaxed);
}

struct alignas(16) WordPair {
  int64_t First;
  int64_t Second;
};

inline bool compareExchange(WordPair &Pair, WordPair &Expected, WordPair New) {
  return __atomic_compare_exchange(&Pair, &Expected, &New, /*weak=*/false,
                                   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_AARCH64_CPU_H
