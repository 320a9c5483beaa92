//===- Frames.h - The layout of stack frames --------------------*- C++ -*-===//
//
// A call leaves its return address in x30, and the callee saves it anywhere in
// its frame: Clang near the top, and GCC near the bottom. With pointer
// authentication, it is signed first. See x86_64/Frames.h for the contracts.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_AARCH64_FRAMES_H
#define HEAPPROF_RUNTIME_ARCH_AARCH64_FRAMES_H

#include "format/AddressSpace.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <pthread.h>
#include <span>
#include <sys/ucontext.h>

namespace heapprof::rt::arch {

// DWARF's numbers for x29, sp and x30.
constexpr uint64_t FpRegister = 29;
constexpr uint64_t SpRegister = 31;
constexpr uint64_t ReturnAddressRegister = 30;

constexpr unsigned InstructionShift = 2;
constexpr bool HasLinkRegister = true;

constexpr uint32_t FrameRecordSize = 16;
constexpr uint32_t StackAlignment = 16;

constexpr uintptr_t UnsignedBits = (uintptr_t{1} << AArch64AddressBits) - 1;
inline uintptr_t withoutSignature(uintptr_t Word) {
  // This is xpaclri, which does nothing on a processor that cannot sign.
  register uintptr_t Link asm("x30") = Word;
  asm("hint #7" : "+r"(Link));
  return Link;
}

struct SaveOffsets {
  uint32_t ReturnAddress = 0;
  uint32_t Fp = 0;

  bool operator==(const SaveOffsets &) const = default;

  // A frame pointer is saved just below the return address, if at all.
  static constexpr unsigned PackedBits = 15;
  uint32_t pack() const {
    return ((ReturnAddress / 8 * 2) + (Fp != 0 ? 1 : 0)) % (1U << PackedBits);
  }
  static SaveOffsets unpack(uint32_t Packed) {
    const uint32_t Offset = Packed / 2 * 8;
    return {Offset, Packed % 2 != 0 ? Offset + 8 : 0};
  }
};

class ReturnSlot {
public:
  ReturnSlot() = default;
  explicit ReturnSlot(uintptr_t Address) : Address(Address) {}
  uintptr_t address(uintptr_t) const { return Address; }

private:
  uintptr_t Address = 0;
};

struct Frame {
  uintptr_t ReturnAddress;
  uintptr_t Sp;
  uintptr_t Fp;

  bool operator==(const Frame &) const = default;

  [[gnu::always_inline]] static Frame ofCaller() {
    const auto *Own = static_cast<uintptr_t *>(__builtin_frame_address(0));
    return {withoutSignature(Own[1]),
            reinterpret_cast<uintptr_t>(__builtin_sponentry()), Own[0]};
  }
};

constexpr uint32_t SystemCallInstruction = 0xd400'0001;

/// The kernel's is `mov x8, #SYS_rt_sigreturn; svc #0`.
template <typename Reader> bool isBareTrampoline(uintptr_t Pc, Reader Read) {
  const auto InstructionAt = [&](uintptr_t Address) {
    return static_cast<uint32_t>(Read(Address & ~7) >> (Address % 8 * 8));
  };
  return InstructionAt(Pc) == 0xd280'1168 &&
         InstructionAt(Pc + 4) == SystemCallInstruction;
}

struct Interruption {
  Frame Innermost;
  uintptr_t Link = 0;
};

template <typename Reader>
Interruption interruptionAt(uintptr_t Sp, Reader Read) {
  const uintptr_t Saved =
      Sp + sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext);
  const auto General = [&](size_t Number) {
    return Read(Saved + offsetof(mcontext_t, regs) + (8 * Number));
  };
  return {{Read(Saved + offsetof(mcontext_t, pc)) + 4,
           Read(Saved + offsetof(mcontext_t, sp)), General(FpRegister)},
          withoutSignature(General(ReturnAddressRegister))};
}

constexpr size_t RedZoneSize = 0;

struct Registers {
  const ucontext_t &Context;

  Interruption interruption() const {
    return interruptionAt(
        reinterpret_cast<uintptr_t>(&Context) - sizeof(siginfo_t),
        [](uintptr_t At) { return *reinterpret_cast<const uintptr_t *>(At); });
  }

  std::array<std::span<const std::byte>, 2> savedIn() const {
    // The vector registers are in the first of the records that follow.
    return {std::as_bytes(std::span(Context.uc_mcontext.regs)),
            std::as_bytes(std::span(Context.uc_mcontext.__reserved,
                                    sizeof(fpsimd_context)))};
  }

  bool hasInterruptedCall() const {
    const mcontext_t &Saved = Context.uc_mcontext;
    return -Saved.regs[0] == EINTR &&
           reinterpret_cast<const uint32_t *>(Saved.pc)[-1] ==
               SystemCallInstruction;
  }
};

struct ThreadBlock {
  size_t Below;
  size_t Above;

  /// The descriptor ends at the thread pointer, where the storage begins.
  static ThreadBlock withStorageOf(size_t Size) {
    return {0, reinterpret_cast<uintptr_t>(__builtin_thread_pointer()) -
                   pthread_self() + Size};
  }
};

} // namespace heapprof::rt::arch

#endif // HEAPPROF_RUNTIME_ARCH_AARCH64_FRAMES_H
