//===- Cpu.h - Instructions that C++ cannot name ----------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_CPU_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_CPU_H

#include "format/AddressSpace.h"

#include <cpuid.h>
#include <cstddef>
#include <cstdint>
#include <elf.h>

namespace heapprof::rt::arch {

constexpr size_t CacheLineSize = 64;

// The kernel chooses within these bounds; see os/Layout.h.
constexpr size_t MinPageSize = 4096;
constexpr size_t MaxPageSize = 4096;
constexpr unsigned MinAddressBits = X86AddressBits;
constexpr unsigned MaxAddressBits = X86AddressBits;

/// The kernel puts no mapping here. It is just below the addresses of
/// position-independent executables.
constexpr uintptr_t UnusedAddress = 0x5500'0000'0000;

/// The bits of a pointer that the processor ignores, and a program may use.
constexpr uintptr_t TagBits = 0;
/// Whether a tag may have to match that of the memory, given AT_HWCAP2.
constexpr bool mayCheckTags(uint64_t) { return false; }

/// Returns the kernel's result, which is a negated errno value on failure.
inline long enterKernel(long Number, const long (&Arguments)[6]) {
  register long Fourth asm("r10") = Arguments[3];
  register long Fifth asm("r8") = Arguments[4];
  register long Sixth asm("r9") = Arguments[5];
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(Arguments[0]), "S"(Arguments[1]), "d"(Arguments[2]),
                 "r"(Fourth), "r"(Fifth), "r"(Sixth)
               : "rcx", "r11", "memory");
  return Number;
}

/// Loads the int at \p Base + \p Offset from the thread pointer.
template <size_t Offset> int threadLocalInt(ptrdiff_t Base) {
  int Value;
  asm volatile("movl %%fs:%c2(%1), %0" : "=r"(Value) : "r"(Base), "i"(Offset));
  return Value;
}

/// Reads the processor's time stamp counter, scaled to about a nanosecond.
inline uint64_t readTimeCounter() { return __builtin_ia32_rdtsc() >> 2; }

/// Returns whether the counter is steady.
inline bool prepareTimeCounter() {
  constexpr unsigned PowerManagementLeaf = 0x80000007;
  constexpr unsigned InvariantTsc = 1U << 8;
  unsigned Unused = 0;
  unsigned Edx = 0;
  return __get_cpuid(PowerManagementLeaf, &Unused, &Unused, &Unused, &Edx) !=
             0 &&
         (Edx & InvariantTsc) != 0;
}

/// Whether a dynamic relocation of this type stores a symbol's address.
constexpr bool storesAddress(uint32_t Relocation) {
  return Relocation == R_X86_64_JUMP_SLOT || Relocation == R_X86_64_GLOB_DAT ||
         Relocation == R_X86_64_64;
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

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_CPU_H
