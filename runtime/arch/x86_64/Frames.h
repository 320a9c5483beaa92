//===- Frames.h - The layout of stack frames --------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H

#include <cstddef>
#include <cstdint>
#include <sys/ucontext.h>

namespace heapprof::rt::arch {

// DWARF's numbers for rbp, rsp and the return address.
constexpr uint64_t FpRegister = 6;
constexpr uint64_t SpRegister = 7;
constexpr uint64_t ReturnAddressRegister = 16;

/// A call leaves its return address this far below the caller's stack pointer.
constexpr uint32_t ReturnAddressOffset = 8;
/// A frame pointer points to the saved one, and the return address follows.
constexpr uint32_t FrameRecordSize = 16;

/// The registers of a frame that is waiting for a call to return.
struct Frame {
  uintptr_t ReturnAddress;
  uintptr_t Sp;
  uintptr_t Fp;

  /// The frame that called the function this is inlined into.
  [[gnu::always_inline]] static Frame ofCaller() {
    const auto *Own = static_cast<uintptr_t *>(__builtin_frame_address(0));
    return {Own[1], reinterpret_cast<uintptr_t>(Own) + FrameRecordSize, Own[0]};
  }
};

/// The frame that a signal interrupted, given the stack pointer of the signal
/// trampoline. \p Read loads the word at an address.
template <typename Reader> Frame interruptedFrame(uintptr_t Sp, Reader Read) {
  const auto Saved = [&](int Register) {
    return Read(Sp + offsetof(ucontext_t, uc_mcontext.gregs) +
                (Register * sizeof(greg_t)));
  };
  // The interrupted instruction is treated as if it were a one-byte call.
  return {Saved(REG_RIP) + 1, Saved(REG_RSP), Saved(REG_RBP)};
}

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H
