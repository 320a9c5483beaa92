//===- Stripe.h - How a thread reaches its counters -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_STRIPE_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_STRIPE_H

#include "format/Shadow.h"
#include "runtime/arch/x86_64/Cpu.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>

namespace heapprof::rt::arch {

/// The call that setThreadStripe makes, for messages.
constexpr const char *StripeCall = "arch_prctl(ARCH_SET_GS)";

/// Makes \p Counters the calling thread's stripe; see format/Shadow.h.
inline bool setThreadStripe(shadow::Counter *Counters) {
  return enterKernel(SYS_arch_prctl,
                     {ARCH_SET_GS, reinterpret_cast<long>(Counters)}) == 0;
}

/// The same for the first thread, and for any that chooses no stripe. Needs no
/// thread-local storage.
inline bool setFirstStripe(shadow::Counter *Counters) {
  return setThreadStripe(Counters);
}

/// Whether the next two functions may be called, given the kernel's AT_HWCAP2.
constexpr bool allowsStripeRegister(uint64_t Capabilities) {
  return (Capabilities & HWCAP2_FSGSBASE) != 0;
}
/// Unlike setThreadStripe, these make no system call.
inline shadow::Counter *readStripeRegister() {
  shadow::Counter *Counters;
  asm volatile("rdgsbase %0" : "=r"(Counters));
  return Counters;
}
inline void writeStripeRegister(const shadow::Counter *Counters) {
  asm volatile("wrgsbase %0" : : "r"(Counters) : "memory");
}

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

/// If a signal has come in the middle of an update, makes that start again
/// after the handler. Here an update is one instruction.
inline void restartUpdate(ucontext_t &) {}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_STRIPE_H
