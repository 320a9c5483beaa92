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

/// Instructions begin at multiples of 1 << InstructionShift.
constexpr unsigned InstructionShift = 0;
/// Whether a call leaves its return address in a register.
constexpr bool HasLinkRegister = false;

/// A frame pointer points to the saved one, and the return address follows.
constexpr uint32_t FrameRecordSize = 16;
/// The stack pointer of a frame that makes calls is a multiple of this.
constexpr uint32_t StackAlignment = 8;

/// A word of the stack that holds a return address has no other bits than
/// these, unless they are a signature.
constexpr uintptr_t UnsignedBits = UINTPTR_MAX;
/// The return address that such a word stands for.
inline uintptr_t withoutSignature(uintptr_t Word) { return Word; }

/// How far below its caller's stack pointer a function has saved two registers.
struct SaveOffsets {
  uint32_t ReturnAddress = 0;
  /// This is 0 if the register is unchanged.
  uint32_t Fp = 0;

  bool operator==(const SaveOffsets &) const = default;

  /// The usual ones can be packed into so many bits, and unpacked again.
  static constexpr unsigned PackedBits = 10;
  uint32_t pack() const { return Fp / 8 % (1U << PackedBits); }
  static SaveOffsets unpack(uint32_t Packed) { return {8, Packed * 8}; }
};

/// Remembers the word that a frame's return address was read from. Here that
/// follows from its stack pointer.
class ReturnSlot {
public:
  ReturnSlot() = default;
  explicit ReturnSlot(uintptr_t) {}
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
  uintptr_t address(uintptr_t Sp) const { return Sp - 8; }
};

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

/// Whether \p Pc is in a signal trampoline that has no unwind rule. \p Read
/// loads the word at an aligned address.
template <typename Reader> bool isBareTrampoline(uintptr_t, Reader) {
  return false;
}

/// Where a signal has stopped a thread.
struct Interruption {
  /// The next instruction is treated as if it were a call.
  Frame Innermost;
  /// The link register, if there is one.
  uintptr_t Link = 0;
};

/// \p Sp is that of the signal trampoline.
template <typename Reader>
Interruption interruptionAt(uintptr_t Sp, Reader Read) {
  const auto Saved = [&](int Register) {
    return Read(Sp + offsetof(ucontext_t, uc_mcontext.gregs) +
                (Register * sizeof(greg_t)));
  };
  return {{Saved(REG_RIP) + 1, Saved(REG_RSP), Saved(REG_RBP)}};
}

/// A function may keep data this far below its stack pointer.
constexpr size_t RedZoneSize = 128;

/// The registers of a thread that a signal has interrupted.
struct Registers {
  const ucontext_t &Context;

  Interruption interruption() const {
    return interruptionAt(
        reinterpret_cast<uintptr_t>(&Context),
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        [](uintptr_t At) { return *reinterpret_cast<const uintptr_t *>(At); });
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

/// How far a thread's static thread-local storage and its descriptor reach from
/// its pthread_t. glibc keeps the values of keys in the descriptor.
struct ThreadBlock {
  size_t Below;
  size_t Above;

  /// The storage ends where the descriptor begins.
  static ThreadBlock withStorageOf(size_t Size) { return {Size, 2304}; }
};

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_X86_64_FRAMES_H
