//===- Frames.h - The layout of stack frames --------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H
#define HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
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

  bool operator==(const Frame &) const = default;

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

/// A frame begins with its return address and the registers that it saves.
constexpr size_t SaveAreaSize = 7 * sizeof(uintptr_t);
/// A function may keep data this far below its stack pointer.
constexpr size_t RedZoneSize = 128;

/// The registers of a thread that a signal has interrupted.
struct Registers {
  const ucontext_t &Context;

  /// As for interruptedFrame.
  Frame frame() const {
    const greg_t *Saved = Context.uc_mcontext.gregs;
    return {static_cast<uintptr_t>(Saved[REG_RIP] + 1),
            static_cast<uintptr_t>(Saved[REG_RSP]),
            static_cast<uintptr_t>(Saved[REG_RBP])};
  }

  /// The memory in which all that may hold a pointer are saved.
  std::array<std::span<const std::byte>, 2> savedIn() const {
    return {std::as_bytes(std::span(Context.uc_mcontext.gregs, REG_RIP)),
            std::as_bytes(std::span(Context.uc_mcontext.fpregs->_xmm))};
  }

  /// Whether the signal has made a system call fail. `syscall` leaves its
  /// return address in rcx.
  bool hasInterruptedCall() const {
    const greg_t *Saved = Context.uc_mcontext.gregs;
    return Saved[REG_RAX] == -EINTR && Saved[REG_RCX] == Saved[REG_RIP];
  }
};

/// A thread's static thread-local storage ends where its descriptor begins.
/// glibc keeps the values of keys in the first bytes of that.
constexpr size_t ThreadDescriptorSize = 2304;

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H
