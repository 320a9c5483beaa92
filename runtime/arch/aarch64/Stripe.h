//===- Stripe.h - How a thread reaches its counters -------------*- C++ -*-===//
//
// The stripe is in a thread-local variable. A new thread does not inherit that,
// so null stands for the first stripe. See x86_64/Stripe.h for the contracts.
//
// An update is three instructions, with the same registers wherever it is:
//
//     ldrh  w17, [x16, x15, lsl #1]
//     add   w17, w17, <count>
//     strh  w17, [x16, x15, lsl #1]
//
// The store would undo what a signal handler has counted since the load. So the
// runtime moves a thread that was interrupted there back to the load.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_AARCH64_STRIPE_H
#define HEAPPROF_RUNTIME_ARCH_AARCH64_STRIPE_H

#include "format/Shadow.h"

#include <cstdint>
#include <sys/ucontext.h>

namespace heapprof::rt::arch {

// The assembly files use these too.
// NOLINTBEGIN(*-dynamic-static-initializers)
inline thread_local constinit shadow::Counter *
    ThreadStripe asm("__heapprof_thread_stripe") = nullptr;
inline constinit shadow::Counter *
    FirstStripe asm("__heapprof_first_stripe") = nullptr;
inline constinit bool HasSVE asm("__heapprof_has_sve") = false;
// NOLINTEND(*-dynamic-static-initializers)

/// Nothing can refuse a store.
constexpr const char *StripeCall = "";

inline bool setThreadStripe(shadow::Counter *Counters) {
  ThreadStripe = Counters;
  return true;
}

inline bool setFirstStripe(shadow::Counter *Counters) {
  FirstStripe = Counters;
  // The kernel answers this, and libc may not be ready to.
  HasSVE = (__builtin_arm_rsr64("id_aa64pfr0_el1") >> 32) % 16 != 0;
  return true;
}

constexpr bool allowsStripeRegister(uint64_t) { return true; }
inline shadow::Counter *readStripeRegister() {
  return ThreadStripe ? ThreadStripe : FirstStripe;
}
inline void writeStripeRegister(shadow::Counter *Counters) {
  if (!FirstStripe)
    setFirstStripe(Counters);
  ThreadStripe = Counters;
}

inline uint64_t wordOfStripe(int64_t Offset) {
  return *reinterpret_cast<const volatile uint64_t *>(
      reinterpret_cast<const char *>(readStripeRegister()) + Offset);
}

struct UpdateOutcome {
  bool IsArmed;
  bool Overflowed;
};

inline UpdateOutcome addToStripe(uintptr_t Granule, shadow::Counter N) {
  register uintptr_t Index asm("x15") = Granule;
  register shadow::Counter *Counters asm("x16") = readStripeRegister();
  register uint32_t Sum asm("w17");
  asm volatile("ldrh w17, [x16, x15, lsl #1]\n"
               "add w17, w17, %w3\n"
               "strh w17, [x16, x15, lsl #1]"
               : "=&r"(Sum)
               : "r"(Index), "r"(Counters), "r"(uint32_t{N}));
  return {(Sum & shadow::Armed) != 0, Sum > UINT16_MAX};
}

inline void restartUpdate(ucontext_t &Interrupted) {
  constexpr uint32_t Load = 0x786f'7a11;
  constexpr uint32_t Store = 0x782f'7a11;
  mcontext_t &Saved = Interrupted.uc_mcontext;
  // After a wild jump, there is no code to look at.
  if (!FirstStripe ||
      Saved.regs[16] != reinterpret_cast<uintptr_t>(readStripeRegister()) ||
      Saved.pc == Saved.fault_address)
    return;
  const auto *Next = reinterpret_cast<const uint32_t *>(Saved.pc);
  // The addition has w17 as its result and its first operand.
  constexpr uint32_t RegisterFields = 0x3ff;
  if (Next[0] == Store && Next[-2] == Load)
    Saved.pc -= 2 * sizeof *Next;
  else if ((Next[0] & RegisterFields) == ((17 << 5) | 17) && Next[-1] == Load)
    Saved.pc -= sizeof *Next;
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_AARCH64_STRIPE_H
